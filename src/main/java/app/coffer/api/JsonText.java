package app.coffer.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.avaje.json.JsonEofException;
import io.avaje.json.JsonReader;
import io.avaje.json.stream.BufferRecycleStrategy;
import io.avaje.jsonb.Json;
import io.avaje.jsonb.Jsonb;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns records that are marked {@code @Json} into UTF-8 and back, through their generated adapters. */
public final class JsonText {
    static final Jsonb JSONB = build();

    @Json
    public record Versioned(@Nullable Long version) {}

    private JsonText() {}

    /** avaje looks for the generated adapters through the thread's class loader. */
    private static Jsonb build() {
        var thread = Thread.currentThread();
        var usual = thread.getContextClassLoader();
        thread.setContextClassLoader(new FirstResourceOnly());
        try {
            // A buffer that was kept for reuse would go on holding cleartext names.
            return Jsonb.builder()
                    .add(Adapters::register)
                    .bufferRecycling(BufferRecycleStrategy.NO_RECYCLING)
                    .build();
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** Does now what the first use would have to. */
    public static void load() {
        var _ = JSONB.adapter(Request.Unlock.class);
    }

    public static byte[] write(Object value) {
        return JSONB.toJsonBytes(value);
    }

    /** For programs, which find every field whether it has a value or not. */
    public static byte[] writeWithNulls(Object value) {
        var bytes = new ByteArrayOutputStream();
        try (var writer = JSONB.writer(bytes)) {
            writer.serializeNulls(true);
            JSONB.toJson(value, writer);
        }
        return bytes.toByteArray();
    }

    /** For files that a person may open. */
    public static byte[] writeIndented(Object value) {
        return JSONB.toJsonPretty(value).getBytes(UTF_8);
    }

    /**
     * Reads UTF-8, or what a byte-order mark announces. A missing field reads as null, 0 or false, so a record that
     * needs one throws from its constructor. A string may have up to 32,000 characters. The failure quotes none of the
     * text, which may be secret.
     */
    public static <T> T read(byte[] text, Class<T> type) throws IOException {
        try (var reader = JSONB.reader(utf8(text))) {
            var value = requireNonNull(JSONB.type(type).fromJson(reader));
            if (isAtEnd(reader)) {
                return value;
            }
        } catch (IOException | RuntimeException | StackOverflowError _) {
            // Refused below.
        }
        throw new IOException("it is cut off, or not the JSON that was expected");
    }

    /** It is read first and alone, since a newer version may have changed all the rest. */
    public static long versionOf(byte[] text) throws IOException {
        var version = read(text, Versioned.class).version();
        if (version == null) {
            throw new IOException("\"version\" is missing or not a whole number");
        }
        return version;
    }

    /** The same fields as another type, such as a record's as a map. */
    public static <T> T convert(Object value, Class<T> type) throws IOException {
        return read(write(value), type);
    }

    /** avaje takes any bytes for UTF-8, and would read other characters than were meant. */
    private static byte[] utf8(byte[] text) throws IOException {
        var characters =
                text[0] < 0 ? MarkedText.decode(text) : UTF_8.newDecoder().decode(ByteBuffer.wrap(text));
        var plain = text[0] < 0 ? characters.toString().getBytes(UTF_8) : text;
        Arrays.fill(characters.array(), '\0');
        return plain;
    }

    /** avaje stops after the value, and tells of the end only by failing to read on. */
    private static boolean isAtEnd(JsonReader reader) {
        try {
            reader.beginArray();
            return false;
        } catch (JsonEofException _) {
            return true;
        }
    }

    /** Coffer's own jar comes first. Opening all the others would be a tenth of a command's time. */
    private static final class FirstResourceOnly extends ClassLoader {
        FirstResourceOnly() {
            super(JsonText.class.getClassLoader());
        }

        @Override
        public Enumeration<URL> getResources(String name) {
            var first = getResource(name);
            return Collections.enumeration(first == null ? List.of() : List.of(first));
        }
    }
}
