package app.coffer.ui.kit;

import app.coffer.tasks.JobEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.ResourceBundle;

/** The window's text. */
public final class Words {
    private static final ResourceBundle BUNDLE = ResourceBundle.getBundle("app.coffer.ui.words");
    private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB");

    private Words() {}

    public static String of(String key, Object... values) {
        return values.length == 0
                ? BUNDLE.getString(key)
                : BUNDLE.getString(key).formatted(values);
    }

    /** The text under {@code prefix.CONSTANT}. */
    public static String named(String prefix, Enum<?> constant) {
        return of(prefix + "." + constant.name());
    }

    public static String count(String key, long number) {
        return of(key + (number == 1 ? ".one" : ".many"), number);
    }

    public static String size(long bytes) {
        if (bytes > 0 && bytes < 1000) {
            return of("size.whole", (double) bytes, "B");
        }
        double value = bytes / 1000.0;
        int unit = 0;
        for (; value >= 1000 && unit < UNITS.size() - 1; unit++) {
            value /= 1000;
        }
        return of(value < 10 && bytes > 0 ? "size.fine" : "size.whole", value, UNITS.get(unit));
    }

    /** With the bytes, since one large file may be most of the work. */
    public static String progress(JobEvent.Progress done) {
        return of(
                "copy.progress",
                done.files(),
                count("files", done.totalFiles()),
                size(done.bytes()),
                size(done.totalBytes()));
    }

    public static String moment(Instant time) {
        return of("moment", time.atZone(ZoneId.systemDefault()));
    }

    public static String duration(Duration time) {
        if (time.toSeconds() % 60 != 0) {
            return count("seconds", time.toSeconds());
        }
        return time.toMinutes() % 60 == 0 ? count("hours", time.toHours()) : count("minutes", time.toMinutes());
    }
}
