package loadercheck;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;

/** Starts JaCoCo's agent on the subject's own classes, and counts the probes that it has seen hit. */
public final class Coverage {
    private static final int HEADER = 0x01;
    private static final int SESSION = 0x10;

    private final Object agent;
    private final Method executionData;
    private int hit;

    Coverage() throws ReflectiveOperationException {
        agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
        executionData = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
    }

    /** The agent can be told only names, and a scenario's classes may have any. It would even repair some of them. */
    public static void premain(String agentJar, Instrumentation vm) throws ReflectiveOperationException, IOException {
        InvocationHandler narrowing = (proxy, method, arguments) -> {
            if (method.getName().equals("addTransformer")) {
                arguments[0] = onlyOnClasspath((ClassFileTransformer) arguments[0]);
            }
            return method.invoke(vm, arguments);
        };
        Object narrowed = Proxy.newProxyInstance(null, new Class<?>[] {Instrumentation.class}, narrowing);
        JarFile jar = new JarFile(agentJar);
        vm.appendToSystemClassLoaderSearch(jar);
        Class.forName(jar.getManifest().getMainAttributes().getValue("Premain-Class"))
                .getMethod("premain", String.class, Instrumentation.class)
                .invoke(null, "output=none,excludes=loadercheck.*:app.OnPath", narrowed);
    }

    private static ClassFileTransformer onlyOnClasspath(ClassFileTransformer transformer) {
        ClassLoader application = ClassLoader.getSystemClassLoader();
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes)
                    throws IllegalClassFormatException {
                // On Java 8 the agent keeps its data in a class of the JDK's, which it must be let change.
                boolean shown = loader == application || loader == null;
                return shown ? transformer.transform(loader, name, redefined, domain, bytes) : null;
            }
        };
    }

    /** How many were first hit since the last call. */
    int newProbes() throws ReflectiveOperationException, IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream((byte[]) executionData.invoke(agent, false)));
        int before = hit;
        hit = 0;
        for (int block = in.read(); block >= 0; block = in.read()) {
            if (block == HEADER) {
                in.skipBytes(4);
            } else if (block == SESSION) {
                in.skipBytes(in.readUnsignedShort() + 16);
            } else {
                in.readLong();
                in.readUTF();
                for (int bytes = (readVarInt(in) + 7) / 8; bytes > 0; bytes--) {
                    hit += Integer.bitCount(in.read());
                }
            }
        }
        return hit - before;
    }

    private static int readVarInt(DataInputStream in) throws IOException {
        int low = in.read();
        return (low & 0x80) == 0 ? low : low & 0x7F | readVarInt(in) << 7;
    }
}
