package app.coffer.ui.ciphers;

import app.coffer.app.Benchmark;
import app.coffer.benchmark.Figure;
import app.coffer.ui.kit.Attempt;
import app.coffer.ui.kit.Services;
import app.coffer.ui.kit.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** A run of the benchmark, with its figures so far. */
public final class BenchmarkModel {
    private final Services services;
    private final Attempt attempt;
    private final ObjectProperty<List<Figure>> figures = new SimpleObjectProperty<>(List.of());
    private @Nullable Path folder;

    /** Counts runs, so that a late figure of one that was stopped is dropped. */
    private int run;

    public BenchmarkModel(Services services) {
        this.services = services;
        attempt = new Attempt(services);
        // Or measuring again would be refused again.
        attempt.failure().subscribe(failure -> {
            if (failure != null) {
                folder = null;
            }
        });
    }

    public Attempt attempt() {
        return attempt;
    }

    <T extends Figure> ObservableValue<List<T>> figures(Class<T> kind) {
        return figures.map(
                all -> all.stream().filter(kind::isInstance).map(kind::cast).toList());
    }

    String shownFolder() {
        return folder == null ? "" : services.shown(folder);
    }

    void start(boolean quick) {
        stop();
        int own = run;
        var where = folder;
        figures.set(List.of());
        attempt.run(() -> new Benchmark(services.environment())
                .run(
                        where,
                        quick,
                        figure -> services.ui().execute(() -> {
                            if (own == run) {
                                figures.set(Stream.concat(figures.get().stream(), Stream.of(figure))
                                        .toList());
                            }
                        })));
    }

    void chooseDisk() {
        services.desktop().chooseFolder(Words.of("benchmark.choose")).ifPresent(chosen -> {
            folder = chosen;
            start(false);
        });
    }

    void stop() {
        run++;
        attempt.cancel();
    }

    static String speed(long bytes) {
        return Words.of("benchmark.speed", megabytes(bytes));
    }

    static String megabytes(long bytes) {
        return Words.of(bytes < 10e6 ? "benchmark.few" : "benchmark.many", bytes / 1e6);
    }

    static String time(@Nullable Long millis) {
        return millis == null ? Words.of("benchmark.noMemory") : Words.of("benchmark.time", millis);
    }
}
