package loadercheck;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Builds, extends and closes the user's loaders, through their constructor or their factory. */
final class Subject {
    private static final String STOCK = "java.net.URLClassLoader";

    private final Class<?> type;
    private Constructor<?> constructor;
    private Object factory;

    /** The class cannot be checked; the message says what to do. */
    static final class Unusable extends Exception {
        private static final long serialVersionUID = 1;

        Unusable(String message) {
            super(message);
        }
    }

    Subject(String name, ClassLoader from) throws Unusable {
        try {
            type = Class.forName(name, true, from);
            if (BiFunction.class.isAssignableFrom(type)) {
                Constructor<?> noArguments = type.getDeclaredConstructor();
                noArguments.setAccessible(true);
                factory = noArguments.newInstance();
            } else if (ClassLoader.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                constructor = type.getConstructor(URL[].class, ClassLoader.class);
                constructor.setAccessible(true);
            } else {
                throw new NoSuchMethodException();
            }
        } catch (ClassNotFoundException e) {
            throw new Unusable("cannot find the class " + name + ": " + likelyMistake(name));
        } catch (NoSuchMethodException e) {
            throw new Unusable(name + " has no usable constructor: it must be a ClassLoader with a public"
                    + " (URL[], ClassLoader) constructor, or a BiFunction<URL[], ClassLoader, ClassLoader> with a"
                    + " constructor that takes nothing. `loadercheck init` writes such a factory for you to fill in");
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            throw new Unusable("cannot set up " + name + ": " + e + (e.getCause() == null ? "" : ", caused by " + e.getCause())
                    + "; is all that it needs on --classpath, and is this Java new enough for it?");
        }
    }

    private static String[] classpath() {
        return System.getProperty("java.class.path").split(File.pathSeparator);
    }

    private static String likelyMistake(String name) {
        if (new File(name + ".java").isFile()) {
            return "for the source file, write " + name + ".java";
        }
        for (String entry : classpath()) {
            String[] jars = new File(entry).list((folder, file) -> file.endsWith(".jar"));
            if (!entry.isEmpty() && !new File(entry).exists()) {
                return "there is nothing at " + entry + ", which is on --classpath";
            } else if (jars != null && jars.length > 0) {
                return "for the jars in " + entry + ", write --classpath '" + new File(entry, "*") + "'";
            }
        }
        return "give its jar or folder with --classpath, and its whole name, such as com.example.Outer$Nested";
    }

    Subject inMode(String mode) throws Unusable, IOException {
        if (mode.isEmpty()) {
            return this;
        }
        if (mode.equals("stock")) {
            return new Subject(STOCK, null);
        }
        String[] entries = classpath();
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        return new Subject(type.getName(), new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent()));
    }

    @SuppressWarnings("unchecked")
    ClassLoader create(URL[] path, ClassLoader parent) throws Throwable {
        if (factory == null) {
            try {
                return (ClassLoader) constructor.newInstance(path, parent);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
        ClassLoader loader = ((BiFunction<URL[], ClassLoader, ClassLoader>) factory).apply(path, parent);
        if (loader == null) {
            throw new NullPointerException("the factory returned null");
        }
        return loader;
    }

    /** False if the factory takes no siblings. */
    boolean link(ClassLoader loader, ClassLoader sibling) throws Throwable {
        Method link = factory == null ? null : Internals.declared(type, Object.class, "link", ClassLoader.class, ClassLoader.class);
        if (link != null) {
            Internals.call(link, factory, loader, sibling);
        }
        return link != null;
    }

    /** False if there is no way to. A subclass that leaves addURL protected does not expect it to be called. */
    @SuppressWarnings("unchecked")
    boolean add(ClassLoader loader, URL entry) throws Throwable {
        if (factory instanceof BiConsumer && !(loader instanceof SuiteLoader)) {
            ((BiConsumer<ClassLoader, URL>) factory).accept(loader, entry);
            return true;
        }
        Class<?> below = loader.getClass() == URLClassLoader.class ? ClassLoader.class : URLClassLoader.class;
        Method add = Internals.declared(loader.getClass(), below, "addURL", URL.class);
        if (add != null) {
            Internals.call(add, loader, entry);
        }
        return add != null;
    }

    /** False if there is no way to. */
    @SuppressWarnings("unchecked")
    boolean close(ClassLoader loader) {
        try {
            if (factory instanceof Consumer && !(loader instanceof SuiteLoader)) {
                ((Consumer<ClassLoader>) factory).accept(loader);
            } else if (loader instanceof AutoCloseable) {
                ((AutoCloseable) loader).close();
            } else {
                return false;
            }
        } catch (Throwable e) {
            // What a failed close leaves behind is observed; the failure itself is not a rule's business.
            e.printStackTrace();
        }
        return true;
    }

    /** Adds the capabilities that no step can show. */
    void describe(List<String> has) {
        try {
            ClassLoader loader = create(new URL[0], ClassLoader.getSystemClassLoader());
            if (Internals.isParallel(loader) || asksToBeParallel(loader.getClass())) {
                has.add("parallel");
            }
            if (loader.getClass() == URLClassLoader.class) {
                has.add("http");
            }
            close(loader);
        } catch (Throwable e) {
            // A loader that needs a path declares these in its profile.
            e.printStackTrace();
        }
    }

    /** Registering fails silently if a superclass has not registered, so look for the call itself. */
    private static boolean asksToBeParallel(Class<?> loaderType) throws IOException {
        try (InputStream in = loaderType.getResourceAsStream("/" + loaderType.getName().replace('.', '/') + ".class")) {
            return in != null && new String(Resources.readAll(in), StandardCharsets.ISO_8859_1).contains("\1\0\31registerAsParallelCapable");
        }
    }
}
