package loadercheck;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Swaps private maps of ClassLoader for ones that can hold a racing thread. */
final class PausePoints {
    private static final Field[] FIELDS = allFields();

    private PausePoints() {
    }

    static boolean isParallel(ClassLoader loader) {
        Field locks = field("parallelLockMap");
        try {
            return locks != null && locks.get(loader) != null;
        } catch (IllegalAccessException e) {
            throw new UnsupportedOperationException(e);
        }
    }

    /**
     * defineClass writes to package2certs before it reads the bytes, definePackage to packages, and
     * getClassLoadingLock to parallelLockMap.
     * On a VM without these maps the points are never reached, and nothing counts as exercised.
     */
    static void add(ClassLoader loader, boolean withLocks) {
        replace(loader, field("package2certs"), "define");
        replace(loader, field("packages"), "package");
        if (withLocks && isParallel(loader)) {
            replace(loader, field("parallelLockMap"), "lock");
        }
    }

    @SuppressWarnings("unchecked")
    private static void replace(ClassLoader loader, Field field, String point) {
        try {
            if (field != null && field.getType().isAssignableFrom(PausingMap.class) && !(field.get(loader) instanceof PausingMap)) {
                field.set(loader, new PausingMap((Map<Object, Object>) field.get(loader), point, loader));
            }
        } catch (IllegalAccessException finalFieldsAreFinal) {
            return;
        }
    }

    private static Field field(String name) {
        for (Field field : FIELDS) {
            if (field.getName().equals(name)) {
                field.setAccessible(true);
                return field;
            }
        }
        return null;
    }

    /** getDeclaredFields hides those of ClassLoader. */
    private static Field[] allFields() {
        try {
            Method all = Class.class.getDeclaredMethod("getDeclaredFields0", boolean.class);
            all.setAccessible(true);
            return (Field[]) all.invoke(ClassLoader.class, false);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return new Field[0];
        }
    }

    private static final class PausingMap extends ConcurrentHashMap<Object, Object> {
        private static final long serialVersionUID = 1;
        private final String point;
        private final transient ClassLoader owner;

        PausingMap(Map<Object, Object> content, String point, ClassLoader owner) {
            super(content);
            this.point = point;
            this.owner = owner;
        }

        @Override
        public Object putIfAbsent(Object key, Object value) {
            Race.reach(point.equals("lock") && !Race.isAsked(owner) ? "sibling" : point);
            return super.putIfAbsent(key, value);
        }

        /** What Java 8 calls for a loader that is not parallel-capable. */
        @Override
        public Object get(Object key) {
            if (point.equals("define")) {
                Race.reach(point);
            }
            return super.get(key);
        }
    }
}
