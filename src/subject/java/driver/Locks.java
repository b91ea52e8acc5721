package loadercheck;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Collections;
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
    static List<ThreadInfo> deadlock() {
        long[] ids = ManagementFactory.getThreadMXBean().findDeadlockedThreads();
        if (ids == null) {
            return Collections.emptyList();
        }
        Arrays.sort(ids);
        return Arrays.asList(ManagementFactory.getThreadMXBean().getThreadInfo(ids, FRAMES));
    }

    /** Empty unless the thread waits for a lock that this thread holds. */
    @SuppressWarnings("deprecation")
    static List<ThreadInfo> waitingForUs(Thread thread) {
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), FRAMES);
        boolean waits = info != null && info.getLockOwnerId() == Thread.currentThread().getId();
        return waits ? Collections.singletonList(info) : Collections.<ThreadInfo>emptyList();
    }
}
