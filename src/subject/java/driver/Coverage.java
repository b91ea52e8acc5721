package loadercheck;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;

/** Starts JaCoCo's agent on the subject's own classes, and passes on the instrumented classes and the probes that were hit. */
public final class Coverage {
    /** Where they go. Null if there is no agent. */
    static final String FOLDER = System.getProperty("loadercheck.coverage");

    private static final int HEADER = 0x01;
    private static final int SESSION = 0x10;

    private final Object agent;
    private final Method executionData;
    private final Path hits = File.createTempFile("jvm", ".hits", new File(FOLDER)).toPath();
    private int hit;

    Coverage() throws ReflectiveOperationException, IOException {
        agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
        executionData = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
    }

    /** The agent can be told only names, and a scenario's classes may have any. It would even repair some of them. */
    public static void premain(String agent, Instrumentation vm) throws ReflectiveOperationException, IOException {
        String[] jarAndOptions = agent.split("=", 2);
        InvocationHandler narrowing = (proxy, method, arguments) -> {
            if (method.getName().equals("addTransformer")) {
                arguments[0] = onlyOnClasspath((ClassFileTransformer) arguments[0]);
            }
            return method.invoke(vm, arguments);
        };
        Object narrowed = Proxy.newProxyInstance(null, new Class<?>[] {Instrumentation.class}, narrowing);
        JarFile jar = new JarFile(jarAndOptions[0]);
        vm.appendToSystemClassLoaderSearch(jar);
        Class.forName(jar.getManifest().getMainAttributes().getValue("Premain-Class"))
                .getMethod("premain", String.class, Instrumentation.class)
                .invoke(null, jarAndOptions.length > 1 ? jarAndOptions[1] : "", narrowed);
    }

    private static ClassFileTransformer onlyOnClasspath(ClassFileTransformer transformer) {
        ClassLoader application = ClassLoader.getSystemClassLoader();
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes)
                    throws IllegalClassFormatException {
                // On Java 8 the agent keeps its data in a class of the JDK's, which it must be let change.
                boolean isTheSuites = name != null && name.matches("loadercheck/[^/]*|app/OnPath");
                boolean shown = loader == application && !isTheSuites || loader == null;
                byte[] instrumented = shown ? transformer.transform(loader, name, redefined, domain, bytes) : null;
                if (instrumented != null && loader != null && FOLDER != null) {
                    try {
                        Files.write(File.createTempFile("class", ".class", new File(FOLDER)).toPath(), instrumented);
                    } catch (IOException e) {
                        Driver.reportBreakdown(e);
                    }
                }
                return instrumented;
            }
        };
    }

    /** How many were first hit since the last call. */
    int newProbes() throws ReflectiveOperationException, IOException {
        byte[] data = (byte[]) executionData.invoke(agent, false);
        int before = hit;
        hit = readProbes(data, null);
        if (hit > before) {
            StringBuilder lines = new StringBuilder();
            readProbes(data, lines);
            Files.write(hits, lines.toString().getBytes(StandardCharsets.UTF_8));
        }
        return hit - before;
    }

    /** Counts those that were hit. If there are lines, adds the class and number of each. */
    private static int readProbes(byte[] data, StringBuilder lines) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(data));
        int count = 0;
        for (int block = in.read(); block >= 0; block = in.read()) {
            if (block == HEADER) {
                in.skipBytes(4);
            } else if (block == SESSION) {
                in.skipBytes(in.readUnsignedShort() + 16);
            } else {
                in.readLong();
                String name = in.readUTF();
                for (int first = 0, probes = readVarInt(in); first < probes; first += 8) {
                    int bits = in.read();
                    count += Integer.bitCount(bits);
                    for (; lines != null && bits != 0; bits &= bits - 1) {
                        lines.append(name).append(' ').append(first + Integer.numberOfTrailingZeros(bits)).append('\n');
                    }
                }
            }
        }
        return count;
    }

    private static int readVarInt(DataInputStream in) throws IOException {
        int low = in.read();
        return (low & 0x80) == 0 ? low : low & 0x7F | readVarInt(in) << 7;
    }
}
