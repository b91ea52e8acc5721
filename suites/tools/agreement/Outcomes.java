import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.ZipFile;

/** Loads every class of one jar through URLClassLoader, and prints what became of each. */
public final class Outcomes {
    private Outcomes() {}

    public static void main(String[] args) throws IOException {
        File jar = new File(args[0]);
        ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toURI().toURL()}, platform)) {
            for (String name : classNames(jar)) {
                System.out.println(name + "\t" + outcome(loader, name));
            }
        }
    }

    private static SortedSet<String> classNames(File jar) throws IOException {
        SortedSet<String> names = new TreeSet<>();
        try (ZipFile zip = new ZipFile(jar)) {
            zip.stream()
                    .map(entry -> entry.getName().replaceFirst("^META-INF/versions/\\d+/", ""))
                    .filter(file -> file.endsWith(".class"))
                    .forEach(file -> names.add(file.replaceFirst("\\.class$", "").replace('/', '.')));
        }
        return names;
    }

    /** The error, or the definer of the class and of each of its direct supertypes. */
    private static String outcome(ClassLoader loader, String name) {
        Class<?> loaded;
        try {
            loaded = loader.loadClass(name);
        } catch (ClassNotFoundException | LinkageError | SecurityException e) {
            return e.getClass().getName();
        }
        StringBuilder definers = new StringBuilder("defined ").append(definer(loaded, loader));
        definers.append(' ').append(definer(loaded.isInterface() ? Object.class : loaded.getSuperclass(), loader));
        for (Class<?> implemented : loaded.getInterfaces()) {
            definers.append(' ').append(definer(implemented, loader));
        }
        return definers.toString();
    }

    private static String definer(Class<?> loaded, ClassLoader own) {
        ClassLoader definer = loaded.getClassLoader();
        if (definer == null) {
            return "bootstrap";
        }
        return definer == own ? "own" : definer == own.getParent() ? "platform" : "application";
    }
}
