import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The peer of `loadercheck check`: a property test with no framework and no shrinking. Each case writes
 * 3 jars of 4 classes, builds 3 loaders, and checks who defines the class in each of 20 loads. With jars
 * that serve many cases, it shows what the JVM can do when staging costs next to nothing.
 */
public final class BareTest {
    private static final int LOADERS = 3;
    private static final int CLASSES_PER_JAR = 4;
    private static final int LOADS = 20;
    private static final int NAMES = 8;

    private final Random random = new Random(1);
    private final List<String> names = new ArrayList<>();
    private final Path[] jars = new Path[LOADERS];
    private final List<List<String>> contents = new ArrayList<>();
    private long definitions;

    private BareTest() {
        for (int i = 0; i < NAMES; i++) {
            names.add("p.C" + i);
        }
    }

    /** Takes a folder, seconds, and the cases for each set of jars. Prints its totals as `check --json` names them. */
    public static void main(String[] args) throws IOException {
        BareTest test = new BareTest();
        long start = System.nanoTime();
        double nanos = Double.parseDouble(args[1]) * 1e9;
        int casesPerJars = Integer.parseInt(args[2]);
        long cases = 0;
        while (System.nanoTime() - start < nanos) {
            test.writeJars(Paths.get(args[0]), cases);
            for (int i = 0; i < casesPerJars; i++) {
                test.runCase(cases++);
            }
            for (Path jar : test.jars) {
                Files.delete(jar);
            }
        }
        System.out.println("{\"operations\": " + cases * LOADS + ", \"definitions\": " + test.definitions
                + ", \"seconds\": " + (System.nanoTime() - start) / 1e9 + "}");
    }

    private void writeJars(Path folder, long number) throws IOException {
        contents.clear();
        for (int i = 0; i < LOADERS; i++) {
            Collections.shuffle(names, random);
            contents.add(new ArrayList<>(names.subList(0, CLASSES_PER_JAR)));
            jars[i] = Files.write(folder.resolve(number + "-" + i + ".jar"), jar(contents.get(i)));
        }
    }

    private void runCase(long number) throws IOException {
        URLClassLoader[] loaders = new URLClassLoader[LOADERS];
        int[] parents = new int[LOADERS];
        for (int i = 0; i < LOADERS; i++) {
            parents[i] = random.nextInt(i + 1) - 1;
            loaders[i] = new URLClassLoader(new URL[] {jars[i].toUri().toURL()}, parents[i] < 0 ? null : loaders[parents[i]]);
        }
        List<Class<?>> defined = new ArrayList<>();
        for (int load = 0; load < LOADS; load++) {
            int asked = random.nextInt(LOADERS);
            String name = names.get(random.nextInt(NAMES));
            ClassLoader expected = null;
            for (int i = asked; i >= 0; i = parents[i]) {
                expected = contents.get(i).contains(name) ? loaders[i] : expected;
            }
            Class<?> found = loadOrNull(loaders[asked], name);
            if ((found == null ? null : found.getClassLoader()) != expected) {
                throw new AssertionError("case " + number + ": the wrong loader defined " + name);
            }
            if (found != null && !defined.contains(found)) {
                defined.add(found);
            }
        }
        definitions += defined.size();
        for (URLClassLoader loader : loaders) {
            loader.close();
        }
    }

    private static Class<?> loadOrNull(ClassLoader loader, String name) {
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException e) {
            return null;
        }
    }

    private static byte[] jar(List<String> classes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (String name : classes) {
                String internal = name.replace('.', '/');
                zip.putNextEntry(new ZipEntry(internal + ".class"));
                zip.write(emptyClass(internal));
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] emptyClass(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(52);
        out.writeShort(5);
        int constant = 1;
        for (String type : new String[] {name, "java/lang/Object"}) {
            out.writeByte(1);
            out.writeUTF(type);
            out.writeByte(7);
            out.writeShort(constant);
            constant += 2;
        }
        // Flags, this class and its superclass; no interfaces, fields, methods or attributes.
        for (int word : new int[] {0x21, 2, 4, 0, 0, 0, 0}) {
            out.writeShort(word);
        }
        return bytes.toByteArray();
    }
}
