package loadercheck;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A parent-first loader that can fail, redirect, call back or pause on cue. */
final class SuiteLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    /** Filled in before any step uses the loader. */
    final Map<String, ClassLoader> redirects = new HashMap<>();
    private final List<String> fails;
    /** If set, the next request for that class is answered by asking this child again. */
    ClassLoader reentered;
    String reenteredName;

    SuiteLoader(URL[] path, ClassLoader parent, List<String> fails) {
        super(path, parent);
        this.fails = fails;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Race.parentAskedFor(name); // if Race
        if (name.equals(reenteredName)) {
            reenteredName = null;
            return reentered.loadClass(name);
        }
        if (!name.startsWith("java.")) {
            Class<?> loaded = fails.isEmpty() && redirects.isEmpty() ? null : findLoadedClass(name);
            if (loaded != null && loaded.getClassLoader() == this) {
                return loaded;
            }
            if (fails.contains(name)) {
                throw new IllegalStateException("the suite's loader fails for " + name);
            }
            if (redirects.containsKey(name)) {
                return redirects.get(name).loadClass(name);
            }
        }
        return super.loadClass(name, resolve);
    }

    /** A child that reads its classes as resources calls this between finding that it lacks one and defining it. */
    @Override
    public URL getResource(String name) {
        Race.reach("read"); // if Race
        return super.getResource(name);
    }

    /** A child calls this between finding that it lacks a package and defining it. */
    @Override
    @SuppressWarnings("deprecation")
    protected Package getPackage(String name) {
        Race.reach("package"); // if Race
        return super.getPackage(name);
    }

    @Override
    public void addURL(URL url) {
        super.addURL(url);
    }
}
