package loadercheck;

import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Runs loads on several threads, in the interleaving that their pause points force. */
final class Race {
    /** How long a thread that is neither blocked nor done gets before a paused one goes on anyway. */
    private static final long BUSY_NANOS = 250_000_000;
    private static final long DEADLOCK_CHECK_NANOS = 5_000_000;
    private static final int SPINS = 200;
    private static final ThreadLocal<Racer> CURRENT = new ThreadLocal<>();

    final List<Racer> racers = new ArrayList<>();
    final List<String> events = Collections.synchronizedList(new ArrayList<String>());
    private final AtomicInteger ready = new AtomicInteger();
    private final ThreadFactory threads;
    private boolean forced;

    Race(ThreadFactory threads) {
        this.threads = threads;
    }

    /** Adds a thread that asks the loader for the name. It stops when it first reaches the pause point, if one is given. */
    void add(ClassLoader loader, String name, String pause, Supplier<Object> request) {
        racers.add(new Racer(loader, name, pause, request));
        forced |= !pause.isEmpty();
    }

    Object[] results() {
        return racers.stream().map(racer -> racer.result).toArray();
    }

    final class Racer {
        final Thread thread;
        private final int position = racers.size();
        private final ClassLoader loader;
        private final String name;
        private String pause;
        private volatile boolean paused;
        private volatile boolean released;
        private volatile boolean done;
        private Object result;

        Racer(ClassLoader loader, String name, String pause, Supplier<Object> request) {
            this.loader = loader;
            this.name = name;
            this.pause = pause;
            thread = threads.newThread(() -> work(request));
            thread.setName("thread " + (position + 1));
        }

        private void work(Supplier<Object> request) {
            CURRENT.set(this);
            ready.incrementAndGet();
            for (int spins = 0; !forced && ready.get() < racers.size(); spins++) {
                if (spins > SPINS * SPINS) {
                    Thread.yield();
                }
            }
            if (forced) {
                note("called");
            }
            result = request.get();
            note("returned");
            done = true;
        }

        private void note(String moment) {
            events.add("[" + position + ",\"" + moment + "\"]");
        }

        private void hold() {
            pause = "";
            if (released) {
                return;
            }
            note("paused");
            paused = true;
            while (!released) {
                LockSupport.park();
            }
            note("resumed");
            paused = false;
        }

        private boolean waits() {
            Thread.State state = thread.getState();
            return state == Thread.State.BLOCKED || state == Thread.State.WAITING;
        }
    }

    static void reach(String point) {
        Racer racer = CURRENT.get();
        if (racer != null && racer.pause.equals(point)) {
            racer.hold();
        }
    }

    /** Whether this thread's own request went to that loader. */
    static boolean isAsked(ClassLoader loader) {
        return CURRENT.get() != null && CURRENT.get().loader == loader;
    }

    static void parentAskedFor(String name) {
        Racer racer = CURRENT.get();
        if (racer != null) {
            reach("parent");
            if (!name.equals(racer.name)) {
                reach("supertype");
            }
        }
    }

    /** Gives the threads of a deadlock, if one comes about. */
    List<ThreadInfo> run() throws InterruptedException {
        for (Racer racer : racers) {
            racer.thread.start();
            if (forced) {
                settle(racer);
            }
        }
        for (Racer racer : racers) {
            boolean wasPaused = racer.paused;
            racer.released = true;
            LockSupport.unpark(racer.thread);
            for (int round = 0; racer.paused; round++) {
                idle(round);
            }
            if (wasPaused) {
                settle(racer);
            }
        }
        for (Racer racer : racers) {
            for (racer.thread.join(0, 1); racer.thread.isAlive(); racer.thread.join(DEADLOCK_CHECK_NANOS / 1_000_000)) {
                List<ThreadInfo> stuck = racer.waits() && Locks.available() ? Locks.deadlock() : Collections.<ThreadInfo>emptyList();
                if (!stuck.isEmpty()) {
                    return stuck;
                }
            }
        }
        return Collections.emptyList();
    }

    /** Waits until the thread has paused or ended, or can do neither while another is paused. */
    private void settle(Racer racer) {
        long start = System.nanoTime();
        int waitingRounds = 0;
        for (int round = 0; !racer.done && !(racer.paused && !racer.released); round++) {
            boolean othersPaused = false;
            for (Racer other : racers) {
                othersPaused |= other.paused;
            }
            // A lock that is held for a moment does not count.
            waitingRounds = racer.waits() ? waitingRounds + 1 : 0;
            if ((othersPaused || racer.released) && waitingRounds > 3 && !racer.paused) {
                racer.note("blocked");
                return;
            }
            if (othersPaused && System.nanoTime() - start > BUSY_NANOS) {
                return;
            }
            idle(round);
        }
    }

    /** Loads on another thread while this one holds the loader's monitor. Gives that thread if it needs it. */
    List<ThreadInfo> runHolding(ClassLoader loader) throws InterruptedException {
        Racer racer = racers.get(0);
        List<ThreadInfo> stuck = Collections.emptyList();
        synchronized (loader) {
            racer.thread.start();
            for (int round = 0; !racer.done && stuck.isEmpty(); round++) {
                if (racer.thread.getState() == Thread.State.BLOCKED) {
                    stuck = Locks.waitingForUs(racer.thread);
                }
                idle(round);
            }
        }
        racer.thread.join();
        return stuck;
    }

    private static void idle(int round) {
        if (round < SPINS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(50_000);
        }
    }
}
