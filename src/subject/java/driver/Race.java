package loadercheck;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Runs loads on several threads, in the interleaving that their pause points force. */
final class Race {
    /** How long a thread that is neither blocked nor done gets before a paused one goes on anyway. */
    private static final long BUSY_NANOS = 250_000_000;
    private static final long DEADLOCK_CHECK_NANOS = 5_000_000;
    private static final int SPINS = 200;

    final List<Racer> racers = new ArrayList<>();
    final List<String> events = Collections.synchronizedList(new ArrayList<String>());
    private final AtomicInteger ready = new AtomicInteger();
    private boolean forced;

    final class Racer extends Worker {
        private final int position = racers.size();
        private final ClassLoader loader;
        private final Json ask;
        private String pause;
        private volatile boolean paused;
        private volatile boolean released;
        private volatile boolean done;
        Object result;
        boolean contextChanged;

        Racer(ClassLoader loader, Json ask) {
            super("thread " + (racers.size() + 1));
            this.loader = loader;
            this.ask = ask;
            pause = ask.text("pause");
            forced |= !pause.isEmpty();
            racers.add(this);
        }

        @Override
        void work() {
            ready.incrementAndGet();
            for (int spins = 0; !forced && ready.get() < racers.size(); spins++) {
                if (spins > SPINS * SPINS) {
                    Thread.yield();
                }
            }
            if (forced) {
                note("called");
            }
            result = Classes.ask(loader, ask.text("name"), ask.text("route"));
            contextChanged = restoreContext();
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
            State state = getState();
            return state == State.BLOCKED || state == State.WAITING;
        }
    }

    static void reach(String point) {
        Thread thread = Thread.currentThread();
        if (thread instanceof Racer && ((Racer) thread).pause.equals(point)) {
            ((Racer) thread).hold();
        }
    }

    /** Whether this thread's own request went to that loader. */
    static boolean isAsked(ClassLoader loader) {
        Thread thread = Thread.currentThread();
        return thread instanceof Racer && ((Racer) thread).loader == loader;
    }

    static void parentAskedFor(String name) {
        Thread thread = Thread.currentThread();
        if (thread instanceof Racer) {
            reach("parent");
            if (!name.equals(((Racer) thread).ask.text("name"))) {
                reach("supertype");
            }
        }
    }

    /** Gives the threads of a deadlock, if one comes about. */
    List<Json.Out> run() throws InterruptedException {
        for (Racer racer : racers) {
            racer.start();
            if (forced) {
                settle(racer);
            }
        }
        for (Racer racer : racers) {
            boolean wasPaused = racer.paused;
            racer.released = true;
            LockSupport.unpark(racer);
            for (int round = 0; racer.paused; round++) {
                idle(round);
            }
            if (wasPaused) {
                settle(racer);
            }
        }
        for (Racer racer : racers) {
            for (racer.join(0, 1); racer.isAlive(); racer.join(DEADLOCK_CHECK_NANOS / 1_000_000)) {
                List<Json.Out> stuck = racer.waits() && Locks.available() ? Locks.deadlock() : Collections.<Json.Out>emptyList();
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
    List<Json.Out> runHolding(ClassLoader loader) throws InterruptedException {
        Racer racer = racers.get(0);
        List<Json.Out> stuck = Collections.emptyList();
        synchronized (loader) {
            racer.start();
            for (int round = 0; !racer.done && stuck.isEmpty(); round++) {
                if (racer.getState() == Thread.State.BLOCKED) {
                    stuck = Locks.waitingForUs(racer);
                }
                idle(round);
            }
        }
        racer.join();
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
