package loadercheck;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Method;

/** Counts the probes that JaCoCo's agent has seen hit. */
final class Coverage {
    private static final int HEADER = 0x01;
    private static final int SESSION = 0x10;

    private final Object agent;
    private final Method executionData;
    private int hit;

    Coverage() throws ReflectiveOperationException {
        agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
        executionData = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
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
