package loadercheck;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Builds, extends and closes the user's loaders, through their constructor or their factory. */
final class Subject {
    private static final String STOCK = "java.net.URLClassLoader";

    private final Class<?> type;
    private Constructor<?> constructor;
    private Object factory;
    /** The method by which a factory that is no BiFunction makes a loader. */
    private Method create;

    /** The class cannot be checked; the message says what to do. */
    static final class Unusable extends Exception {
        private static final long serialVersionUID = 1;

        Unusable(String message) {
            super(message);
        }
    }

    /** The subject's constructor, factory, link or addURL threw. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        Refused(Throwable cause) {
            super(null, cause);
        }
    }

    Subject(String name, ClassLoader from) throws Unusable {
        try {
            type = Class.forName(name, true, from);
            boolean isFunction = BiFunction.class.isAssignableFrom(type);
            create = isFunction || ClassLoader.class.isAssignableFrom(type) ? null : type.getMethod("create", URL[].class, ClassLoader.class);
            if (isFunction || create != null) {
                constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                factory = constructor.newInstance();
                if (create != null) {
                    create.setAccessible(true);
                }
            } else if (ClassLoader.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                constructor = type.getConstructor(URL[].class, ClassLoader.class);
                constructor.setAccessible(true);
            } else {
                throw new NoSuchMethodException();
            }
        } catch (ClassNotFoundException e) {
            throw new Unusable("cannot find the class " + name + ": " + likelyMistake(name));
        } catch (NoSuchMethodException e) {
            throw new Unusable(name + " has no usable constructor: it must be a ClassLoader with a public"
                    + " (URL[], ClassLoader) constructor, or a BiFunction<URL[], ClassLoader, ClassLoader> with a"
                    + " constructor that takes nothing. `loadercheck init` writes such a factory for you to fill in");
        } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
            throw new Unusable("cannot set up " + name + ": " + e + (e.getCause() == null ? "" : ", caused by " + e.getCause())
                    + "; is all that it needs on --classpath, and is this Java new enough for it?");
        }
    }

    private static String[] classpath() {
        return System.getProperty("java.class.path").split(File.pathSeparator);
    }

    private static String likelyMistake(String name) {
        if (new File(name + ".java").isFile()) {
            return "for the source file, write " + name + ".java";
        }
        for (String entry : classpath()) {
            String[] jars = new File(entry).list((folder, file) -> file.endsWith(".jar"));
            if (!entry.isEmpty() && !new File(entry).exists()) {
                return "there is nothing at " + entry + ", which is on --classpath";
            } else if (jars != null && jars.length > 0) {
                return "for the jars in " + entry + ", write --classpath '" + new File(entry, "*") + "'";
            }
        }
        return "give its jar or folder with --classpath, and its whole name, such as com.example.Outer$Nested";
    }

    /** Null if the subject cannot be set up a second time, as one with a native library cannot. */
    Subject inMode(String mode) throws Unusable, IOException {
        if (mode.isEmpty() || mode.equals("detailed")) {
            return this;
        }
        if (mode.equals("stock")) {
            return new Subject(STOCK, null);
        }
        String[] entries = classpath();
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(entries[i]).toURI().toURL();
        }
        try {
            return new Subject(type.getName(), new URLClassLoader(urls, ClassLoader.getSystemClassLoader().getParent()));
        } catch (Unusable e) {
            return null;
        }
    }

    @SuppressWarnings("unchecked")
    ClassLoader create(URL[] path, ClassLoader parent) throws Refused {
        if (factory == null) {
            try {
                return (ClassLoader) constructor.newInstance(path, parent);
            } catch (InvocationTargetException e) {
                throw new Refused(e.getCause());
            } catch (ReflectiveOperationException e) {
                throw new Internals.Failed(e);
            }
        }
        if (create != null) {
            return made(call(create, factory, path, parent));
        }
        try {
            ClassLoader loader = ((BiFunction<URL[], ClassLoader, ClassLoader>) factory).apply(path, parent);
            return Objects.requireNonNull(loader, "the factory returned null");
        } catch (Throwable e) {
            throw new Refused(e);
        }
    }

    /** Null if the factory takes no siblings. */
    ClassLoader create(URL[] path, ClassLoader parent, List<ClassLoader> siblings) throws Refused {
        if (siblings.isEmpty()) {
            return create(path, parent);
        }
        if (withSiblings() != null) {
            return made(call(withSiblings(), factory, path, parent, siblings.toArray(new ClassLoader[0])));
        }
        Method link = ofFactory("link", ClassLoader.class, ClassLoader.class);
        ClassLoader loader = link == null ? null : create(path, parent);
        for (ClassLoader sibling : siblings) {
            callIfPresent(link, factory, loader, sibling);
        }
        return loader;
    }

    private static ClassLoader made(Object loader) throws Refused {
        if (!(loader instanceof ClassLoader)) {
            throw new Refused(new IllegalStateException("the factory returned " + loader));
        }
        return (ClassLoader) loader;
    }

    private String factoryMethod() {
        return create != null ? "create" : "apply";
    }

    private Method withSiblings() {
        return ofFactory(factoryMethod(), URL[].class, ClassLoader.class, ClassLoader[].class);
    }

    /** What a reproducer must know to make the same calls in Java source. */
    Json.Out construction() {
        Method maker = create != null ? create : ofFactory("apply", URL[].class, ClassLoader.class);
        List<Integer> modifiers = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getEnclosingClass()) {
            modifiers.add(each.getModifiers());
        }
        for (Member each : new Member[] {constructor, maker, withSiblings(), ofFactory("link", ClassLoader.class, ClassLoader.class)}) {
            modifiers.add(each == null ? Modifier.PUBLIC : each.getModifiers());
        }
        boolean isTyped = factory == null || maker != null && ClassLoader.class.isAssignableFrom(maker.getReturnType());
        String access = !isTyped || type.getCanonicalName() == null || modifiers.stream().anyMatch(Modifier::isPrivate) ? "private"
                : modifiers.stream().allMatch(Modifier::isPublic) ? "public" : "package";
        return new Json.Out().key("access").text(access).key("source-name").text(String.valueOf(type.getCanonicalName()))
                .key("factory-method").text(factory == null ? null : factoryMethod()).flag("takes-siblings", withSiblings() != null)
                .flag("closes", factory instanceof Consumer).flag("adds", factory instanceof BiConsumer);
    }

    private Method ofFactory(String name, Class<?>... parameters) {
        return factory == null ? null : Internals.declared(type, Object.class, name, parameters);
    }

    /** False if there is no way to. A subclass that leaves addURL protected does not expect it to be called. */
    @SuppressWarnings("unchecked")
    boolean add(ClassLoader loader, URL entry) throws Refused {
        if (factory instanceof BiConsumer && !(loader instanceof SuiteLoader)) {
            try {
                ((BiConsumer<ClassLoader, URL>) factory).accept(loader, entry);
                return true;
            } catch (Throwable e) {
                throw new Refused(e);
            }
        }
        Class<?> below = loader.getClass() == URLClassLoader.class ? ClassLoader.class : URLClassLoader.class;
        return callIfPresent(Internals.declared(loader.getClass(), below, "addURL", URL.class), loader, entry);
    }

    private static boolean callIfPresent(Method method, Object target, Object... arguments) throws Refused {
        if (method != null) {
            call(method, target, arguments);
        }
        return method != null;
    }

    private static Object call(Method method, Object target, Object... arguments) throws Refused {
        try {
            return Internals.call(method, target, arguments);
        } catch (Internals.Failed e) {
            throw e;
        } catch (Throwable e) {
            throw new Refused(e);
        }
    }

    boolean canClose(ClassLoader loader) {
        return factory instanceof Consumer || loader instanceof AutoCloseable;
    }

    /** Gives what closing threw, or null. */
    @SuppressWarnings("unchecked")
    Throwable close(ClassLoader loader) {
        try {
            if (factory instanceof Consumer && !(loader instanceof SuiteLoader)) {
                ((Consumer<ClassLoader>) factory).accept(loader);
            } else if (loader instanceof AutoCloseable) {
                ((AutoCloseable) loader).close();
            }
            return null;
        } catch (Throwable e) {
            return e;
        }
    }

    /** Adds the capabilities that no step can show. */
    void describe(List<String> samples, List<String> has, List<String> lacks) throws IOException {
        if (mayIgnorePath()) {
            lacks.add("path");
        }
        ClassLoader loader = sample(samples);
        if (loader == null) {
            return;
        }
        if (PausePoints.isParallel(loader)) {
            has.add("parallel");
        }
        if (asksToBeParallel(loader.getClass())) {
            has.add("meant-parallel");
        }
        if (loader.getClass() == URLClassLoader.class) {
            has.add("http");
        }
        close(loader);
    }

    /** A factory that builds a loader from a null path has not looked at it. */
    private boolean mayIgnorePath() {
        try {
            if (factory != null) {
                close(create(null, ClassLoader.getSystemClassLoader()));
            }
            return factory != null;
        } catch (Refused e) {
            return false;
        }
    }

    /** A loader over the first of the entries that the subject takes, or null. */
    private ClassLoader sample(List<String> entries) throws IOException {
        for (ClassLoader parent : new ClassLoader[] {ClassLoader.getSystemClassLoader(), null}) {
            for (String entry : entries) {
                try {
                    return create(new URL[] {new File(entry).toURI().toURL()}, parent);
                } catch (Refused e) {
                    // The suite's own probes report a subject that takes none of them.
                    continue;
                }
            }
        }
        return null;
    }

    /** Registering fails silently if a superclass has not registered, so look for the call itself. */
    private static boolean asksToBeParallel(Class<?> loaderType) throws IOException {
        try (InputStream in = loaderType.getResourceAsStream("/" + loaderType.getName().replace('.', '/') + ".class")) {
            return in != null && new String(Uses.readAll(in), StandardCharsets.ISO_8859_1).contains("\1\0\31registerAsParallelCapable");
        }
    }
}
