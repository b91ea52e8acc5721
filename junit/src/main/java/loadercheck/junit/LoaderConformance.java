package loadercheck.junit;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Gives a test class one test for each of loadercheck's rules.
 *
 * <p>The class is built again in other JVMs, by its constructor without arguments. JUnit's set-up methods and
 * extensions do not run there.
 */
public interface LoaderConformance {
    /**
     * Builds the loader that is checked.
     *
     * @param path the jars and folders that it serves
     * @param parent its parent, or null for the bootstrap loader
     * @return a new loader
     * @throws Exception if it cannot be built
     */
    ClassLoader create(URL[] path, ClassLoader parent) throws Exception;

    /**
     * Options of {@code loadercheck check}, such as {@code --strict} or {@code --policy=child-first}. The system property
     * {@code loadercheck.NAME} overrides {@code --NAME}.
     *
     * @return one word for each element
     */
    default List<String> options() {
        return Collections.emptyList();
    }

    /**
     * Runs the check.
     *
     * @return a test for each rule
     * @throws IOException if the loader could not be checked
     * @throws InterruptedException if the run was cancelled
     */
    @TestFactory
    default Stream<DynamicTest> rules() throws IOException, InterruptedException {
        return new Check(getClass(), options()).run();
    }
}
