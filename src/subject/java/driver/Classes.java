package loadercheck;

import java.lang.reflect.Field;
import java.lang.reflect.TypeVariable;
import java.net.URL;
import java.security.CodeSource;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Asks for classes by each route, and describes what comes back. */
final class Classes {
    private static final ClassLoader APPLICATION = ClassLoader.getSystemClassLoader();
    private static final String MARK = "mark_";
    private static final int MAX_MESSAGE = 400;
    /** A lattice of interfaces has more paths than classes. */
    private static final int MAX_SUPERS_TEXT = 16 << 10;
    private static final Json.Out NOT_FOUND = new Json.Out().key("class").text("java.lang.ClassNotFoundException");

    private final ClassLoader[] loaders;
    private final Map<Class<?>, Json.Out> described = new IdentityHashMap<>();
    private final Map<ClassLoader, Integer> others = new IdentityHashMap<>();
    /** The classes are the user's. They have no marks, and are given with their nearest supertypes alone. */
    private final boolean real;
    private final Map<Class<?>, Integer> ids = new IdentityHashMap<>();

    Classes(ClassLoader[] loaders, boolean real) {
        this.loaders = loaders;
        this.real = real;
    }

    static boolean hasRoute(String route) {
        return route.equals("module") ? Internals.FOR_NAME_IN_MODULE != null : !route.equals("resolve") || Internals.LOAD != null;
    }

    /** The class, null or Throwable that the request gives. */
    static Object ask(ClassLoader loader, String name, String route) {
        try {
            switch (route) {
                case "resolve":
                    return Internals.call(Internals.LOAD, loader, name, true);
                case "child":
                    return new EmptyChild(loader).loadClass(name);
                case "locked":
                    synchronized (loader) {
                        return loader.loadClass(name);
                    }
                case "for-name":
                    return Class.forName(name, false, loader);
                case "module":
                    return Internals.call(Internals.FOR_NAME_IN_MODULE, null, Internals.call(Internals.UNNAMED_MODULE, loader), name);
                default:
                    return loader.loadClass(name);
            }
        } catch (Throwable e) {
            return e;
        }
    }

    private static final class EmptyChild extends ClassLoader {
        EmptyChild(ClassLoader parent) {
            super(parent);
        }
    }

    void answer(Object result, Json.Out out) {
        if (result instanceof Class) {
            out.raw("{\"class\":").object(describe((Class<?>) result)).raw("}");
        } else if (result instanceof Throwable) {
            out.raw("{\"threw\":").object(thrown((Throwable) result)).raw("}");
        } else {
            out.raw(result == null ? "\"null\"" : "{\"count\":" + result + "}");
        }
    }

    static Json.Out thrown(Throwable thrown) {
        if (thrown instanceof Internals.Failed) {
            throw (Internals.Failed) thrown;
        }
        if (thrown instanceof OutOfMemoryError) {
            Worker.outOfMemory();
        }
        Evidence.note(thrown);
        if (thrown instanceof ClassNotFoundException) {
            return NOT_FOUND;
        }
        Class<?> type = thrown.getClass();
        while (!type.getName().startsWith("java.")) {
            type = type.getSuperclass();
        }
        String message = orNull(type == thrown.getClass() ? thrown::getMessage : thrown::toString);
        message = message == null ? "" : message.substring(0, Math.min(message.length(), MAX_MESSAGE));
        return new Json.Out().key("class").text(type.getName()).key("message").text(message);
    }

    static boolean isCausedByMiss(Throwable error) {
        for (int depth = 0; error != null && depth < 20; depth++) {
            error = orNull(error::getCause);
            if (error instanceof ClassNotFoundException) {
                return true;
            }
        }
        return false;
    }

    /** For a getter that runs the subject's code. One that throws has given nothing. */
    static <T> T orNull(Supplier<T> getter) {
        try {
            return getter.get();
        } catch (Throwable e) {
            return null;
        }
    }

    private Json.Out describe(Class<?> type) {
        Json.Out known = described.get(type);
        if (known != null) {
            return known;
        }
        Json.Out out = identify(type);
        String mark = real ? null : markOf(type);
        if (mark != null) {
            out.key("mark").text(mark);
            String module = Internals.moduleName(type);
            if (module != null) {
                out.key("module").text(module);
            }
        }
        List<Json.Out> supers = new ArrayList<>(2);
        int supersLength = 0;
        for (Class<?> each : related(type)) {
            if (each != null && (type.isArray() || each.getClassLoader() != null) && !each.isPrimitive()) {
                Json.Out supertype = real ? identify(each) : describe(each);
                supers.add(supertype);
                supersLength += supertype.length();
            }
        }
        if (!supers.isEmpty() && supersLength < MAX_SUPERS_TEXT) {
            out.key("supers").list(supers);
        }
        described.put(type, out);
        return out;
    }

    private Json.Out identify(Class<?> type) {
        ids.putIfAbsent(type, ids.size());
        return new Json.Out().key("id").number(ids.get(type)).key("name").text(type.getName()).key("definer").raw(definer(type));
    }

    private static List<Class<?>> related(Class<?> type) {
        List<Class<?>> related = new ArrayList<>(2);
        if (type.isArray()) {
            Class<?> element = type;
            while (element.isArray()) {
                element = element.getComponentType();
            }
            related.add(element);
        } else if (type.getClassLoader() != null) {
            related.add(type.getSuperclass());
            related.addAll(Arrays.asList(type.getInterfaces()));
        }
        return related;
    }

    private String definer(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader == null || loader == APPLICATION || loader == APPLICATION.getParent()) {
            return loader == null ? "\"bootstrap\"" : loader == APPLICATION ? "\"application\"" : "\"platform\"";
        }
        for (int i = 0; i < loaders.length; i++) {
            if (loaders[i] == loader) {
                return "{\"loader\":" + i + "}";
            }
        }
        others.putIfAbsent(loader, others.size());
        return "{\"other\":" + others.get(loader) + "}";
    }

    /** Null for a class that the suite did not write. */
    static String markOf(Class<?> type) {
        if (type.getClassLoader() == null) {
            return null;
        }
        try {
            for (TypeVariable<?> parameter : type.getTypeParameters()) {
                return parameter.getName().startsWith(MARK) ? parameter.getName() : null;
            }
            // Files from before Java 5 have no signatures. Listing fields links the class, so it comes second.
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().startsWith(MARK)) {
                    return field.getName();
                }
            }
        } catch (LinkageError | RuntimeException e) {
            return null;
        }
        return null;
    }

    static Json.Out origin(Class<?> type) {
        Json.Out out = new Json.Out();
        Package in = orNull(type::getPackage);
        if (in != null) {
            out.key("attributes").list(Arrays.asList(in.getSpecificationTitle(), in.getSpecificationVersion(),
                    in.getSpecificationVendor(), in.getImplementationTitle(), in.getImplementationVersion(),
                    in.getImplementationVendor())).flag("sealed", in.isSealed());
        }
        CodeSource source = type.getProtectionDomain().getCodeSource();
        String location = source == null || source.getLocation() == null ? null : orNull(source.getLocation()::toString);
        return location == null ? out : out.key("code-source").text(location);
    }

    /** What the name x resolves to against the class's code source, as a URI. Null if that fails. */
    @SuppressWarnings("deprecation")
    static String besideSource(Class<?> type) {
        try {
            return new URL(type.getProtectionDomain().getCodeSource().getLocation(), "x").toURI().toString();
        } catch (Exception e) {
            return null;
        }
    }

    /** The common names of the class's signers, and of those of its code source. */
    static String signers(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return "[" + names(type.getSigners()) + "," + names(source == null ? null : source.getCertificates()) + "]";
    }

    private static String names(Object[] certificates) {
        List<String> names = new ArrayList<>();
        for (Object each : certificates == null ? new Object[0] : certificates) {
            String name = each instanceof X509Certificate ? ((X509Certificate) each).getSubjectX500Principal().getName() : "";
            names.add("\"" + name.replace("CN=", "").replaceAll("\\W", " ") + "\"");
        }
        return names.toString();
    }

    /** The Package, null or Throwable that the loader gives for the package of a class. */
    static Object lookUpPackage(ClassLoader loader, String className) {
        int end = className.lastIndexOf('.');
        try {
            return end <= 0 || Internals.PACKAGE == null ? null : Internals.call(Internals.PACKAGE, loader, className.substring(0, end));
        } catch (Throwable e) {
            return e;
        }
    }

    static Json.Out packageLookup(Class<?> type) {
        Package own = orNull(type::getPackage);
        boolean listed;
        try {
            Package[] all = (Package[]) Internals.call(Internals.PACKAGES, type.getClassLoader());
            listed = Arrays.stream(all).anyMatch(each -> each.getName().equals(own.getName()));
        } catch (Throwable e) {
            listed = false;
        }
        return new Json.Out().flag("found", own != null && lookUpPackage(type.getClassLoader(), type.getName()) == own).flag("listed", listed);
    }

    void forget() {
        described.clear();
        ids.clear();
        others.clear();
    }
}
