package loadercheck;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ThreadInfo;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** What helps a person to find a fault, and is never judged: stack traces, and what the loader printed. */
final class Evidence {
    private static final int MAX_FRAMES = 24;
    private static final int MAX_CAUSES = 8;
    private static final int MAX_MESSAGE = 2000;

    /** The end of what has been printed in this scenario, as a ring. */
    private static final byte[] PRINTED = new byte[4096];
    private static long printedLength;
    /** The traces of the current step, or null if the suite has not asked for them. */
    private static List<String> thrown;

    private Evidence() {
    }

    /** To be called before the subject's code can keep a stream for itself. */
    static void copyStandardStreams() {
        System.setOut(copying(System.out));
        System.setErr(copying(System.err));
    }

    private static PrintStream copying(PrintStream stream) {
        return new PrintStream(new OutputStream() {
            @Override
            public void write(int each) {
                write(new byte[] {(byte) each}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
                stream.write(bytes, start, length);
                synchronized (PRINTED) {
                    for (int i = Math.max(0, length - PRINTED.length); i < length; i++) {
                        PRINTED[(int) (printedLength++ % PRINTED.length)] = bytes[start + i];
                    }
                }
            }
        }, true);
    }

    static void beginScenario(boolean withTraces) {
        thrown = withTraces ? new ArrayList<>() : null;
        synchronized (PRINTED) {
            printedLength = 0;
        }
    }

    static void note(Throwable throwable) {
        if (thrown != null) {
            StringBuilder text = new StringBuilder();
            for (int depth = 0; throwable != null && depth < MAX_CAUSES; depth++) {
                String heading = String.valueOf(Classes.orNull(throwable::toString));
                text.append(depth > 0 ? "\nCaused by: " : "").append(heading, 0, Math.min(heading.length(), MAX_MESSAGE));
                frames(Classes.orNull(throwable::getStackTrace)).forEach(frame -> text.append("\n  at ").append(frame));
                throwable = Classes.orNull(throwable::getCause);
            }
            thrown.add(text.toString());
        }
    }

    /** What was thrown in the step at this position, and all that was printed so far. Null unless it was asked for. */
    static Json.Out ofStep(int position) {
        if (thrown == null) {
            return null;
        }
        List<String> traces = thrown;
        thrown = new ArrayList<>();
        return message(position, "thrown", traces);
    }

    /** Where the loader's threads are, while the step at this position does not end. */
    static Json.Out ofSilence(int position) {
        List<String> stacks = new ArrayList<>();
        Thread.getAllStackTraces().forEach((thread, stack) -> {
            boolean isAsking = Arrays.stream(stack).anyMatch(frame -> frame.getClassName().matches("loadercheck\\.(Run|Race).*"));
            boolean onlyWatches = Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals("loadercheck.Race"));
            if (isAsking && !onlyWatches) {
                stacks.add("a thread that is " + thread.getState() + "\n  at " + String.join("\n  at ", frames(stack)));
            }
        });
        Collections.sort(stacks);
        return message(position, "running", stacks);
    }

    private static Json.Out message(int position, String key, List<String> traces) {
        byte[] printed;
        synchronized (PRINTED) {
            printed = new byte[(int) Math.min(printedLength, PRINTED.length)];
            for (int i = 0; i < printed.length; i++) {
                printed[i] = PRINTED[(int) ((printedLength - printed.length + i) % PRINTED.length)];
            }
        }
        return new Json.Out().key("evidence").object(new Json.Out().key("step").number(position).key(key).list(traces)
                .key("printed").text(new String(printed, StandardCharsets.UTF_8)));
    }

    static List<Json.Out> stuck(List<ThreadInfo> threads) {
        List<Json.Out> stuck = new ArrayList<>();
        for (ThreadInfo info : threads) {
            stuck.add(new Json.Out().key("thread").text(info.getThreadName()).key("lock").text("a " + info.getLockInfo().getClassName())
                    .key("owner").text(String.valueOf(info.getLockOwnerName())).key("stack").list(frames(info.getStackTrace())));
        }
        return stuck;
    }

    /** The frames above the suite's call, without the reflection that made it. */
    private static List<String> frames(StackTraceElement[] stack) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : stack == null ? new StackTraceElement[0] : stack) {
            String owner = frame.getClassName();
            if (owner.matches("loadercheck\\.(Classes|Internals|Resources|Run|Subject|Uses|Worker)(\\$.*)?") || frames.size() == MAX_FRAMES) {
                break;
            }
            if (!owner.matches("loadercheck\\.(?!SuiteLoader).*|(java\\.lang|jdk\\.internal|sun)\\.(reflect|invoke)\\..*")) {
                String place = frame.isNativeMethod() ? "Native Method" : frame.getFileName() + ":" + frame.getLineNumber();
                frames.add(owner + "." + frame.getMethodName() + "(" + place + ")");
            }
        }
        return frames;
    }
}
