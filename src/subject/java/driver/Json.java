package loadercheck;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The little JSON that the protocol needs. A library would be on the subject's classpath too. */
final class Json {
    /** Keys and values in turn: objects are too small to be worth hashing. */
    private final List<Object> members = new ArrayList<>(8);

    static Json parse(String line) {
        return (Json) new Parser(line).value();
    }

    Object get(String key) {
        for (int i = 0; i < members.size(); i += 2) {
            if (key.equals(members.get(i))) {
                return members.get(i + 1);
            }
        }
        return null;
    }

    /** Empty if absent. */
    String text(String key) {
        Object value = get(key);
        return value == null ? "" : (String) value;
    }

    int number(String key) {
        return (Integer) get(key);
    }

    boolean flag(String key) {
        return Boolean.TRUE.equals(get(key));
    }

    /** Empty if absent. */
    @SuppressWarnings("unchecked")
    <T> List<T> list(String key) {
        Object value = get(key);
        return value == null ? Collections.<T>emptyList() : (List<T>) value;
    }

    List<Json> objects(String key) {
        return list(key);
    }

    /** Reads what the suite writes: no white space, no fractions, no negative numbers, no null. */
    private static final class Parser {
        private final char[] text;
        private int at;

        Parser(String line) {
            text = line.toCharArray();
        }

        Object value() {
            char first = text[at++];
            switch (first) {
                case '{':
                    Json object = new Json();
                    items(object.members, '}');
                    return object;
                case '[':
                    return items(new ArrayList<>(), ']');
                case '"':
                    return string();
                case 't':
                case 'f':
                    at += first == 't' ? 3 : 4;
                    return first == 't';
                default:
                    int number = first - '0';
                    while (text[at] >= '0' && text[at] <= '9') {
                        number = number * 10 + text[at++] - '0';
                    }
                    return number;
            }
        }

        private List<Object> items(List<Object> items, char end) {
            while (text[at] != end) {
                at += items.isEmpty() ? 0 : 1;
                items.add(value());
            }
            at++;
            return items;
        }

        /** Unescapes in place. */
        private String string() {
            int start = at;
            int end = at;
            for (char c = text[at++]; c != '"'; c = text[at++]) {
                if (c == '\\' && text[at] == 'u') {
                    c = (char) Integer.parseInt(new String(text, at + 1, 4), 16);
                    at += 5;
                } else if (c == '\\') {
                    c = "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text[at++]));
                }
                text[end++] = c;
            }
            return new String(text, start, end - start);
        }
    }

    /** Writes one object. */
    static final class Out {
        private final StringBuilder text = new StringBuilder(160).append('{');

        Out key(String key) {
            text.append(text.length() > 1 ? ",\"" : "\"").append(key).append("\":");
            return this;
        }

        /** Appends a number, a boolean, an object, a list of such, or text that is JSON already. */
        Out raw(Object value) {
            text.append(value);
            return this;
        }

        Out text(String value) {
            text.append(quote(value));
            return this;
        }

        Out texts(List<String> values) {
            List<String> quoted = new ArrayList<>();
            for (String value : values) {
                quoted.add(quote(value));
            }
            return raw(quoted);
        }

        Out flag(String key, boolean set) {
            return set ? key(key).raw(true) : this;
        }

        byte[] line() {
            return text.append("}\n").toString().getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public String toString() {
            return text + "}";
        }

        private static String quote(String value) {
            if (value == null) {
                return "null";
            }
            StringBuilder quoted = new StringBuilder(value.length() + 2).append('"');
            for (char c : value.toCharArray()) {
                if (c < ' ' || c == '"' || c == '\\') {
                    quoted.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
                } else {
                    quoted.append(c);
                }
            }
            return quoted.append('"').toString();
        }
    }
}
