package loadercheck;

import java.io.File;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Carries out the steps of one scenario. */
final class Run {
    private static final int COLLECTIONS = 4;
    /** OpenJ9 clears a soft reference only after as many as 32. */
    private static final int AGEING_COLLECTIONS = 34;

    private final Json request;
    private final Subject subject;
    private final List<Json> plans;
    private final ClassLoader[] loaders;
    private final boolean[] closed;
    private final Classes classes;
    private final List<Json> entries;
    /** The entries are the user's own jars. */
    private final boolean real;
    private final Set<Package> listedPackages = new HashSet<>();
    private final Resources resources = new Resources();
    private final Worker thread = (Worker) Thread.currentThread();
    /** No further step can be done: the loaders may have seen calls that were not reported. */
    private boolean abandoned;
    /** Since it was last reported: whether one of the subject's loaders was closed, and the first failure. */
    private boolean closedSome;
    private Json.Out closeFailure;
    boolean deadlocked;

    /** The step cannot be done, and nothing was. */
    private static final class Unsupported extends Exception {
        private static final long serialVersionUID = 1;
    }

    Run(Json request, Subject subject) {
        this.request = request;
        this.subject = subject;
        abandoned = subject == null;
        plans = request.objects("loaders");
        loaders = new ClassLoader[plans.size()];
        closed = new boolean[loaders.length];
        real = request.flag("real");
        classes = new Classes(loaders, real);
        entries = request.objects("entries");
    }

    /** Every call into the subject is caught where it is made, so what this throws is the driver's own fault. */
    Json.Out step(Json step) throws Exception {
        Json.Out out = new Json.Out();
        try {
            require(!abandoned);
            perform(step, out);
            reportClosing(out);
        } catch (Unsupported e) {
            out = new Json.Out().flag("unsupported", true);
        } catch (UnsupportedOperationException thisVmLacksSomething) {
            abandoned = true;
            out = new Json.Out().flag("unsupported", true);
        } catch (Subject.Refused e) {
            out = new Json.Out().key("refused").object(Classes.thrown(e.getCause()));
        }
        Thread.interrupted();
        return out.flag("context-changed", thread.restoreContext());
    }

    /** Closes the loaders that are still open, and gives the line that ends the scenario. */
    Json.Out end() {
        closeAll();
        setContext(Worker.USUAL_CONTEXT);
        return reportClosing(new Json.Out());
    }

    private Json.Out reportClosing(Json.Out out) {
        if (closeFailure != null) {
            out.key("closed").object(new Json.Out().key("threw").object(closeFailure));
        } else if (closedSome) {
            out.key("closed").text("returned");
        }
        closedSome = false;
        closeFailure = null;
        return out;
    }

    private void perform(Json step, Json.Out out) throws Exception {
        switch (step.text("op")) {
            case "load":
                load(step, out);
                break;
            case "inspect":
                inspect(loader(step), step.text("name"), out);
                break;
            case "run":
                run(loadAll(out, loader(step), step.text("name"))[0], out);
                break;
            case "cast":
                Object[] pair = loadAll(out, loader(step), step.text("name"), loader(step.number("to-loader")), step.text("to-name"));
                if (pair[0] instanceof Class && pair[1] instanceof Class) {
                    out.key("assignable").truth(((Class<?>) pair[1]).isAssignableFrom((Class<?>) pair[0]));
                }
                break;
            case "find-loaded":
                answers(out, attempt(Internals.FIND_LOADED, loader(step), step.text("name")));
                break;
            case "define":
                byte[] bytes = new java.math.BigInteger(step.text("bytes"), 16).toByteArray();
                // CAFEBABE has its top bit set, so a sign byte comes first.
                answers(out, attempt(Internals.DEFINE, loader(step), step.text("name"), bytes, 1, bytes.length - 1));
                break;
            case "resource":
            case "use":
                Json plan = plans.get(step.number("loader"));
                boolean alone = !(plan.get("parent") instanceof Integer) && plan.list("siblings").isEmpty();
                resources.lookUp(loader(step), alone, step.text("name"), step.flag("interrupted"), out);
                if (step.get("way") != null) {
                    resources.use(loader(step), step, out);
                }
                break;
            case "set-context":
                setContext(step.get("loader") == null ? null : loader(step));
                break;
            case "add-entry":
                require(subject.add(loader(step), url(step.number("entry"))));
                break;
            case "rewrite":
            case "delete":
                for (List<String> move : step.<List<String>>list("moves")) {
                    require(!new File(move.get(0)).exists() || new File(move.get(0)).renameTo(new File(move.get(1))));
                }
                break;
            case "dispose":
                loader(step);
                require(close(step.number("loader")));
                break;
            case "release":
                require(closeAll());
                List<String> open = resources.stillOpen(request.text("root"));
                require(open != null);
                out.key("open").list(open);
                break;
            case "collect":
                out.key("collected").truth(collect(drop(step.number("loader"))));
                break;
            case "race":
                race(step, out);
                break;
            default:
                throw new Unsupported();
        }
    }

    private void setContext(ClassLoader context) {
        Worker.context = context;
        thread.restoreContext();
    }

    private static void require(boolean supported) throws Unsupported {
        if (!supported) {
            throw new Unsupported();
        }
    }

    private ClassLoader loader(Json step) throws Exception {
        return loader(step.number("loader"));
    }

    /** Builds a loader on first use, after its parent and its siblings. */
    private ClassLoader loader(int index) throws Exception {
        if (loaders[index] != null) {
            return loaders[index];
        }
        Json plan = plans.get(index);
        Object named = plan.get("parent");
        ClassLoader root = real ? ClassLoader.getSystemClassLoader().getParent() : ClassLoader.getSystemClassLoader();
        ClassLoader parent = named instanceof Integer ? loader((Integer) named) : "null".equals(named) ? null : root;
        List<ClassLoader> siblings = new ArrayList<>();
        for (int sibling : plan.<Integer>list("siblings")) {
            siblings.add(loader(sibling));
        }
        // A redirect of the parent's may have led here.
        if (loaders[index] != null) {
            return loaders[index];
        }
        List<Integer> positions = plan.list("path");
        URL[] path = new URL[positions.size()];
        for (int i = 0; i < path.length; i++) {
            path[i] = url(positions.get(i));
        }
        if (plan.flag("suite")) {
            SuiteLoader suite = new SuiteLoader(path, parent, plan.<String>list("fails"));
            loaders[index] = suite;
            for (Json redirect : plan.objects("redirects")) {
                suite.redirects.put(redirect.text("name"), loader(redirect.number("to")));
            }
            return suite;
        }
        // A constructor may take the context loader for a null parent, as Jetty's does.
        thread.setContextClassLoader(Worker.USUAL_CONTEXT);
        ClassLoader loader;
        try {
            loader = subject.create(path, parent, siblings);
        } finally {
            // What a constructor does to the thread is not the next lookup's doing.
            thread.restoreContext();
        }
        Thread.interrupted();
        require(loader != null);
        loaders[index] = loader;
        return loader;
    }

    @SuppressWarnings("deprecation")
    private URL url(int entry) throws java.net.MalformedURLException {
        return new URL(entries.get(entry).text("url"));
    }

    private void load(Json step, Json.Out out) throws Exception {
        ClassLoader loader = loader(step);
        String route = step.text("route");
        require(Classes.hasRoute(route));
        if (step.flag("monitor-held")) {
            require(Locks.available());
            Race race = race(Collections.singletonList(step));
            out.key("stuck").list(Evidence.stuck(race.runHolding(loader)));
            results(race, out);
            return;
        }
        Object parent = plans.get(step.number("loader")).get("parent");
        if (route.equals("reentrant") && parent instanceof Integer && loaders[(Integer) parent] instanceof SuiteLoader) {
            ((SuiteLoader) loaders[(Integer) parent]).reentered = loader;
            ((SuiteLoader) loaders[(Integer) parent]).reenteredName = step.text("name");
        }
        boolean interrupted = step.flag("interrupted");
        if (interrupted) {
            thread.interrupt();
        }
        thread.initialised = false;
        Object result = route.equals("growing") ? loadWhileGrowing(loader, step.text("name"))
                : Classes.ask(loader, step.text("name"), route);
        out.flag("interrupt-lost", !Thread.interrupted() && interrupted).flag("initialised", thread.initialised);
        answers(out.flag("without-cause", result instanceof NoClassDefFoundError && !Classes.isCausedByMiss((Throwable) result)), result);
    }

    private Object loadWhileGrowing(ClassLoader loader, String name) throws Exception {
        URL root = new File(request.text("root")).toURI().toURL();
        require(subject.add(loader, new URL(root, "absent/")));
        try {
            return Uses.loadWhileGrowing(loader, name, folder -> subject.add(loader, new URL(root, folder)));
        } catch (Throwable e) {
            return e;
        }
    }

    private void inspect(ClassLoader loader, String name, Json.Out out) {
        boolean knownBefore = Classes.lookUpPackage(loader, name) != null;
        Object inspected = loadAll(out, loader, name)[0];
        if (inspected instanceof Class) {
            Class<?> type = (Class<?>) inspected;
            out.key("origin").object(Classes.origin(type)).key("signers").raw(Classes.signers(type));
            out.key("beside-source").text(Classes.besideSource(type));
            // Real jars have thousands of packages to list, so that is done once for each.
            if (Internals.PACKAGE != null && type.getClassLoader() != null && (!real || listedPackages.add(Classes.orNull(type::getPackage)))) {
                out.key("package").object(Classes.packageLookup(type).flag("known-before", knownBefore));
            }
        }
    }

    /** Takes loaders and names in turn. */
    private Object[] loadAll(Json.Out out, Object... asks) {
        Object[] results = new Object[asks.length / 2];
        thread.initialised = false;
        for (int i = 0; i < results.length; i++) {
            results[i] = Classes.ask((ClassLoader) asks[2 * i], (String) asks[2 * i + 1], "");
        }
        out.flag("initialised", thread.initialised);
        answers(out, results);
        return results;
    }

    private void answers(Json.Out out, Object... results) {
        out.key("loads").raw("[");
        for (int i = 0; i < results.length; i++) {
            classes.answer(results[i], i > 0 ? out.raw(",") : out);
        }
        out.raw("]");
    }

    private static Object attempt(Method method, Object target, Object... arguments) throws Unsupported {
        require(method != null);
        try {
            return Internals.call(method, target, arguments);
        } catch (Throwable e) {
            return e;
        }
    }

    /** Runs only what the suite wrote, so that a scenario cannot name code of its choosing. */
    private void run(Object loaded, Json.Out out) {
        if (loaded instanceof Class && Classes.markOf((Class<?>) loaded) != null) {
            Class<?> type = (Class<?>) loaded;
            Method run = Internals.declared(type, type.getSuperclass(), "run");
            if (run != null) {
                Object returned;
                try {
                    returned = Internals.callStatic(run);
                } catch (Throwable e) {
                    returned = e;
                }
                classes.answer(returned, out.key("returned"));
            }
        }
    }

    private Race race(List<Json> asks) throws Exception {
        Race race = new Race(Worker::of);
        for (Json ask : asks) {
            require(Classes.hasRoute(ask.text("route")));
            ClassLoader loader = loader(ask);
            String name = ask.text("name");
            String route = ask.text("route");
            race.add(loader, name, ask.text("pause"), () -> Classes.ask(loader, name, route));
        }
        return race;
    }

    private void race(Json step, Json.Out out) throws Exception {
        Race race = race(step.objects("threads"));
        for (ClassLoader loader : loaders) {
            if (loader != null) {
                PausePoints.add(loader, !(loader instanceof SuiteLoader));
            }
        }
        List<Json.Out> stuck = Evidence.stuck(race.run());
        out.key("events").raw(race.events.toString());
        deadlocked = !stuck.isEmpty();
        if (deadlocked) {
            out.key("stuck").list(stuck);
        } else {
            results(race, out);
        }
    }

    private void results(Race race, Json.Out out) {
        boolean initialised = false;
        for (Race.Racer racer : race.racers) {
            initialised |= ((Worker) racer.thread).initialised;
            if (((Worker) racer.thread).contextChanged) {
                thread.setContextClassLoader(Run.class.getClassLoader());
            }
        }
        answers(out.flag("initialised", initialised), race.results());
    }

    private boolean close(int index) {
        if (!closed[index] && subject.canClose(loaders[index])) {
            closed[index] = true;
            Throwable failure = subject.close(loaders[index]);
            if (!(loaders[index] instanceof SuiteLoader)) {
                closedSome = true;
                // The exception itself is not kept, since its stack could hold the loader.
                if (failure != null && closeFailure == null) {
                    closeFailure = Classes.thrown(failure);
                }
            }
            thread.restoreContext();
            Thread.interrupted();
        }
        return closed[index];
    }

    /** Children first. False if some loader cannot be closed. */
    private boolean closeAll() {
        resources.releaseHeld();
        boolean all = true;
        for (int i = loaders.length - 1; i >= 0; i--) {
            all &= loaders[i] == null || close(i);
        }
        return all;
    }

    /** Closes and lets go of a loader and of all that could rightly hold it. */
    private WeakReference<Object> drop(int index) throws Exception {
        WeakReference<Object> dropped = new WeakReference<>(loader(index));
        boolean[] holds = new boolean[loaders.length];
        holds[index] = true;
        for (int round = 0; round < loaders.length; round++) {
            for (int i = 0; i < loaders.length; i++) {
                Json plan = plans.get(i);
                List<Object> needed = new ArrayList<>(plan.list("siblings"));
                needed.addAll(Arrays.asList(plan.get("parent")));
                plan.objects("redirects").forEach(redirect -> needed.add(redirect.get("to")));
                holds[i] |= needed.stream().anyMatch(other -> other instanceof Integer && holds[(Integer) other]);
            }
        }
        for (int i = loaders.length - 1; i >= 0; i--) {
            if (holds[i] && loaders[i] != null) {
                close(i);
                loaders[i] = null;
            }
        }
        setContext(Worker.USUAL_CONTEXT);
        classes.forget();
        listedPackages.clear();
        resources.forget();
        return dropped;
    }

    private static boolean collect(WeakReference<Object> dropped) throws InterruptedException, Unsupported {
        // While a soft reference survives, a loader that is still there proves nothing.
        SoftReference<Object> control = new SoftReference<>(new Object());
        // Reading a soft reference makes it young again.
        WeakReference<Object> witness = new WeakReference<>(control.get());
        for (int round = 0; round < AGEING_COLLECTIONS && dropped.get() != null && witness.get() != null; round++) {
            System.gc();
        }
        for (int round = 1; round < COLLECTIONS && dropped.get() != null; round++) {
            // Finalizers and cleaners need a moment between collections.
            Thread.sleep(round * round * 3);
            System.gc();
        }
        require(dropped.get() == null || control.get() == null);
        return dropped.get() == null;
    }
}
