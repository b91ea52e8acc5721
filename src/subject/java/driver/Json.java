package loadercheck;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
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

    /** Writes one object, straight to UTF-8: every step has one, and C1 is slow at building strings. */
    static final class Out {
        private byte[] bytes = new byte[160];
        private int length;

        Out() {
            put('{');
        }

        Out key(String key) {
            if (length > 1) {
                put(',');
            }
            return put('"').raw(key).put('"').put(':');
        }

        /** Appends ASCII text that is JSON already. */
        @SuppressWarnings("deprecation")
        Out raw(String json) {
            reserve(json.length());
            json.getBytes(0, json.length(), bytes, length);
            length += json.length();
            return this;
        }

        Out number(long value) {
            return raw(Long.toString(value));
        }

        Out truth(boolean value) {
            return raw(Boolean.toString(value));
        }

        Out flag(String key, boolean set) {
            return set ? key(key).truth(true) : this;
        }

        Out text(String value) {
            if (value == null) {
                return raw("null");
            }
            put('"');
            for (byte each : value.getBytes(StandardCharsets.UTF_8)) {
                if (each >= 0 && each < ' ' || each == '"' || each == '\\') {
                    raw("\\u" + Integer.toHexString(0x10000 | each).substring(1));
                } else {
                    put(each);
                }
            }
            return put('"');
        }

        Out object(Out value) {
            reserve(value.length);
            System.arraycopy(value.bytes, 0, bytes, length, value.length);
            length += value.length;
            return put('}');
        }

        /** Appends a list of texts or of objects. */
        Out list(List<?> values) {
            put('[');
            for (int i = 0; i < values.size(); i++) {
                if (i > 0) {
                    put(',');
                }
                if (values.get(i) instanceof Out) {
                    object((Out) values.get(i));
                } else {
                    text((String) values.get(i));
                }
            }
            return put(']');
        }

        int length() {
            return length;
        }

        /** Ends the object, and writes it as a line. */
        void send(OutputStream to) throws IOException {
            put('}').put('\n');
            to.write(bytes, 0, length);
        }

        @Override
        public String toString() {
            return new String(bytes, 0, length, StandardCharsets.UTF_8) + "}";
        }

        private Out put(int each) {
            reserve(1);
            bytes[length++] = (byte) each;
            return this;
        }

        private void reserve(int more) {
            if (length + more > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (length + more));
            }
        }
    }
}
