package loadercheck.junit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** One test case of the program's JUnit XML. */
final class Result {
    final String rule;
    /** The file of its first finding, or null. */
    final String scenario;
    /** The element that says why it did not pass, or null. */
    private final Element outcome;

    private Result(Element testCase) {
        NodeList children = testCase.getElementsByTagName("*");
        rule = testCase.getAttribute("name");
        outcome = (Element) children.item(0);
        scenario = children.getLength() < 2 ? null : children.item(1).getTextContent().replaceAll("^\\[\\[ATTACHMENT\\||\\]\\]$", "");
    }

    static List<Result> read(Path report) throws IOException {
        try {
            NodeList cases = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(report.toFile()).getElementsByTagName("testcase");
            List<Result> results = new ArrayList<>();
            for (int i = 0; i < cases.getLength(); i++) {
                results.add(new Result((Element) cases.item(i)));
            }
            return results;
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException("cannot read " + report, e);
        }
    }

    boolean isRed() {
        return outcome != null && !outcome.getTagName().equals("skipped");
    }

    /** Ends as a test with this result does. */
    void report() throws Throwable {
        if (outcome == null) {
            return;
        }
        String text = outcome.getTextContent().trim();
        Throwable thrown = !isRed() ? new TestAbortedException(text)
                : outcome.getTagName().equals("failure") ? new AssertionFailedError(text) : new IOException(text);
        // The loader's stack is in the text. This one would show only how JUnit got here.
        thrown.setStackTrace(new StackTraceElement[0]);
        throw thrown;
    }
}
