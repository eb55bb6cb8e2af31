package app.coffer.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import app.coffer.api.CofferException;
import app.coffer.api.Connection;
import app.coffer.api.Engine;
import app.coffer.api.Event;
import app.coffer.api.Language;
import app.coffer.api.Reason;
import app.coffer.api.Request;
import app.coffer.os.Environment;
import app.coffer.os.desktop.Locales;
import app.coffer.os.process.OwnJvm;
import app.coffer.os.process.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import javax.inject.Inject;
import javax.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Starts a worker for each request, which takes the keys with it when it ends. An interrupt cancels the request. */
@Singleton
public final class WorkerProcess implements Engine {
    private static final int MOST_ERROR_BYTES = 1024;
    private static final Duration ENDING_LIMIT = Duration.ofSeconds(10);

    private static volatile @Nullable Process latestDaemon;

    private static final AtomicReference<@Nullable Future<Process>> STARTED_EARLY = new AtomicReference<>();

    private final Environment environment;
    private final SettingsStore settings;

    @Inject
    WorkerProcess(Environment environment, SettingsStore settings) {
        this.environment = environment;
        this.settings = settings;
    }

    /** Whether the last daemon that this process started is serving a drive. The JDK is late to notice its end. */
    public static boolean hasLeftOneRunning() {
        var daemon = latestDaemon;
        return daemon != null && daemon.isAlive() && !Programs.hasEnded(daemon.pid());
    }

    /**
     * For a process that is likely to unlock: the worker starts while this one is still reading its arguments, or a password.
     * It ends with this process if it is not asked.
     */
    public static void startEarly(Environment environment) {
        var starting = new FutureTask<>(
                () -> OwnJvm.builder(environment, OwnJvm.WORKER).start());
        STARTED_EARLY.set(starting);
        Thread.ofPlatform().daemon().name("worker").start(starting);
    }

    private Process start(Request request) throws IOException {
        var builder = OwnJvm.builder(environment, OwnJvm.WORKER);
        var language = request instanceof Request.Unlock ? chosenLanguage() : Optional.<Language>empty();
        if (language.isPresent()) {
            builder.environment().put(Locales.CHOICE, language.get().locale().toLanguageTag());
            return builder.start();
        }
        var early = STARTED_EARLY.getAndSet(null);
        try {
            if (early != null && early.get().isAlive()) {
                return early.get();
            }
        } catch (ExecutionException _) {
            // Starting it again says why.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return builder.start();
    }

    /** The listener is called on another thread. An unlock returns once the drive answers. */
    @Override
    public void run(Request request, Event.Listener listener) throws CofferException {
        Process process;
        try {
            process = start(request);
        } catch (IOException e) {
            throw Reason.FAILED.because("couldNot.startWorker", e);
        }
        var worker = new Connection(process.getInputStream(), process.getOutputStream());
        // On a thread, since reading a pipe ignores interrupts.
        var conversation = new FutureTask<>(() -> converse(process, worker, request, listener));
        Thread.ofPlatform().daemon().name("worker").start(conversation);
        boolean stays = false;
        try (worker) {
            stays = conversation.get();
        } catch (InterruptedException e) {
            if (request instanceof Request.Unlock) {
                process.destroy();
            }
            Thread.currentThread().interrupt();
            throw CofferException.cancelled(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof CofferException failure
                    ? failure
                    : CofferException.unexpected(requireNonNullElse(e.getCause(), e));
        } finally {
            if (stays) {
                latestDaemon = process;
            } else {
                // One that was cancelled clears up first, and holds its locks until then.
                process.onExit()
                        .completeOnTimeout(process, ENDING_LIMIT.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
            }
        }
    }

    /** For the daemon's notifications, which are not worth a failed unlock. */
    private Optional<Language> chosenLanguage() {
        try {
            return Optional.ofNullable(settings.read().preferences().language());
        } catch (CofferException _) {
            return Optional.empty();
        }
    }

    /** Returns whether the worker stays, as a daemon. */
    private static boolean converse(Process process, Connection worker, Request request, Event.Listener listener)
            throws CofferException, IOException {
        try (var errors = process.getErrorStream()) {
            try {
                worker.ask(request, listener);
                return request instanceof Request.Unlock;
            } catch (CofferException e) {
                throw withPrinted(e, errors);
            } catch (IOException e) {
                throw withPrinted(Reason.FAILED.because("worker.ended", e), errors);
            }
        }
    }

    /** libfuse and the JVM say what is wrong only on standard error. */
    private static CofferException withPrinted(CofferException failure, InputStream errors) throws IOException {
        var text = new String(errors.readNBytes(Math.min(errors.available(), MOST_ERROR_BYTES)), UTF_8).strip();
        return text.isEmpty() ? failure : failure.reason().because("detailed", failure, text.replaceAll("\\s+", " "));
    }
}
