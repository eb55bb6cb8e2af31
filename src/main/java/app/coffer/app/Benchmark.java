package app.coffer.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.benchmark.Figure;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.Json;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.platform.Environment;
import app.coffer.platform.RealPaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Has a process of its own take the measurements, so that they are a daemon's whoever asks. */
public final class Benchmark {
    /** The one argument that makes the executable measure. It is no part of the command line's contract. */
    public static final String ARGUMENT = "--measure-to-pipe";

    private final Environment environment;

    /** Takes each figure as it comes. */
    public interface Listener {
        void accept(Figure figure) throws CofferException;
    }

    public Benchmark(Environment environment) {
        this.environment = environment;
    }

    /** {@code quick} takes seconds, and times only the default cost. An interrupt cancels it. */
    public void run(@Nullable Path folder, boolean quick, Listener listener) throws CofferException {
        var request = new JsonObject()
                .put("folder", folder == null ? null : RealPaths.of(folder))
                .put("quick", quick);
        try {
            var process = OwnJvm.builder(environment, ARGUMENT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            // Closing its input ends it.
            try (var input = process.getOutputStream()) {
                input.write(Json.write(request));
                input.write('\n');
                input.flush();
                var lines = linesOf(process);
                for (var line = lines.take(); line.isPresent(); line = lines.take()) {
                    listener.accept(figure(line.get()));
                }
                if (process.waitFor() != 0) {
                    throw new CofferException(
                            Reason.FAILED, "The measuring stopped before its end. Close other programs and try again.");
                }
            }
        } catch (IOException e) {
            throw CofferException.couldNot("run the benchmark", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CofferException(Reason.CANCELLED, "Cancelled.", e);
        }
    }

    /** Through a thread, since reading a pipe ignores interrupts. An empty one marks the end. */
    private static BlockingQueue<Optional<String>> linesOf(Process process) {
        var lines = new LinkedBlockingQueue<Optional<String>>();
        Thread.ofPlatform().daemon().name("benchmark").start(() -> {
            try (var reader = process.inputReader(UTF_8)) {
                for (var line = reader.readLine(); line != null; line = reader.readLine()) {
                    lines.add(Optional.of(line));
                }
            } catch (IOException _) {
                // Its exit code tells.
            } finally {
                lines.add(Optional.empty());
            }
        });
        return lines;
    }

    private static Figure figure(String line) throws JsonException, CofferException {
        var json = Json.readObject(line.getBytes(UTF_8));
        if (json.has("error")) {
            throw new CofferException(Reason.FAILED, json.text("error"));
        }
        return Figure.fromJson(json);
    }
}
