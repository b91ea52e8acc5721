package loadercheck;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Reaches the protected methods of ClassLoader. */
final class Internals {
    static final Method LOAD = declared(ClassLoader.class, Object.class, "loadClass", String.class, boolean.class);
    static final Method FIND_LOADED = declared(ClassLoader.class, Object.class, "findLoadedClass", String.class);
    static final Method DEFINE =
            declared(ClassLoader.class, Object.class, "defineClass", String.class, byte[].class, int.class, int.class);
    static final Method PACKAGE = declared(ClassLoader.class, Object.class, "getPackage", String.class);
    static final Method PACKAGES = declared(ClassLoader.class, Object.class, "getPackages");
    /** Null before Java 9. */
    static final Method UNNAMED_MODULE = declared(ClassLoader.class, Object.class, "getUnnamedModule");
    private static final Method MODULE = declared(Class.class, Object.class, "getModule");
    private static final Method MODULE_NAME = MODULE == null ? null : declared(MODULE.getReturnType(), Object.class, "getName");
    static final Method FOR_NAME_IN_MODULE = UNNAMED_MODULE == null
            ? null : declared(Class.class, Object.class, "forName", UNNAMED_MODULE.getReturnType(), String.class);

    /** The driver could not make a call. It is never reported as something that the subject threw. */
    static final class Failed extends Error {
        private static final long serialVersionUID = 1;

        Failed(Throwable cause) {
            super(cause);
        }
    }

    private Internals() {
    }

    /** The method as declared by type or a superclass below the given one. Null if there is none, or it is out of reach. */
    static Method declared(Class<?> type, Class<?> below, String name, Class<?>... parameters) {
        for (Class<?> each = type; each != below && each != null; each = each.getSuperclass()) {
            try {
                Method method = each.getDeclaredMethod(name, parameters);
                method.setAccessible(true);
                return method;
            } catch (NoSuchMethodException | LinkageError e) {
                // Not here, or among methods whose types are not on the classpath.
                continue;
            } catch (RuntimeException notOpened) {
                return null;
            }
        }
        return null;
    }

    static Object call(Method method, Object target, Object... arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } catch (IllegalAccessException | RuntimeException e) {
            throw new Failed(e);
        }
    }

    /**
     * Calls a static method of a class that the subject defined. After a few calls, Method.invoke
     * would ask the subject for classes of the JDK's own.
     */
    static Object callStatic(Method method) throws Throwable {
        MethodHandle handle;
        try {
            handle = MethodHandles.lookup().unreflect(method);
        } catch (IllegalAccessException | RuntimeException e) {
            throw new Failed(e);
        }
        return handle.invoke();
    }

    /** Null for a class of an unnamed module. */
    static String moduleName(Class<?> type) {
        try {
            return MODULE == null ? null : (String) MODULE_NAME.invoke(MODULE.invoke(type));
        } catch (ReflectiveOperationException e) {
            throw new Failed(e);
        }
    }
}
