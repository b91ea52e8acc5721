package loadercheck;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;

/** Who waits for whom, from the management API, which a runtime may lack. */
final class Locks {
    private static final int FRAMES = 40;

    private static Boolean available;

    private Locks() {
    }

    /** A VM may have the classes and still not answer, so the questions are asked once. */
    static synchronized boolean available() {
        if (available == null) {
            try {
                deadlock();
                waitingForUs(Thread.currentThread());
                available = true;
            } catch (LinkageError | RuntimeException e) {
                available = false;
            }
        }
        return available;
    }

    /** Empty unless some threads wait for each other in a cycle. */
    static List<Json.Out> deadlock() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long[] ids = threads.findDeadlockedThreads();
        List<Json.Out> stuck = new ArrayList<>();
        if (ids != null) {
            java.util.Arrays.sort(ids);
            for (ThreadInfo info : threads.getThreadInfo(ids, FRAMES)) {
                stuck.add(describe(info));
            }
        }
        return stuck;
    }

    /** Empty unless the thread waits for a lock that this thread holds. */
    @SuppressWarnings("deprecation")
    static List<Json.Out> waitingForUs(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), FRAMES);
        List<Json.Out> stuck = new ArrayList<>();
        if (info != null && info.getLockOwnerId() == Thread.currentThread().getId()) {
            stuck.add(describe(info));
        }
        return stuck;
    }

    private static Json.Out describe(ThreadInfo info) {
        List<String> stack = new ArrayList<>();
        for (StackTraceElement frame : info.getStackTrace()) {
            if (!frame.getClassName().startsWith("loadercheck.") || frame.getClassName().endsWith("SuiteLoader")) {
                stack.add(frame.getClassName() + "." + frame.getMethodName() + "(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
            }
        }
        return new Json.Out().key("thread").text(info.getThreadName()).key("lock").text("a " + info.getLockInfo().getClassName())
                .key("owner").text(String.valueOf(info.getLockOwnerName())).key("stack").list(stack);
    }
}
