package app.coffer.daemon;

import static java.util.Objects.requireNonNullElse;

import app.coffer.control.AutoLock;
import app.coffer.control.Connection;
import app.coffer.control.JobMessages;
import app.coffer.control.Message;
import app.coffer.control.RuntimeFolder;
import app.coffer.control.UnlockRequest;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.JsonException;
import app.coffer.json.JsonObject;
import app.coffer.platform.Environment;
import app.coffer.platform.FileLocks;
import app.coffer.platform.Log;
import app.coffer.tasks.JobEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Serves an unlocked vault until something locks it: a client, the {@link AutoLocker}, a signal, or an unmount from outside. */
final class Session {
    private static final Duration IDLE_CHECK = Duration.ofSeconds(1);
    private static final Duration HEAP_CHECK = Duration.ofSeconds(1);
    private static final Duration TOUCH_INTERVAL = Duration.ofHours(1);

    /** For the serving thread, to print why the last changes could not be written. */
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(1);

    private final UnlockRequest request;
    private final UnlockedVault vault;
    private final ControlSocket socket;
    private final FileLocks.Held vaultLock;
    private final RuntimeFolder runtime;
    private final Log log;
    private final AutoLocker autoLocker;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("timer").factory());

    private volatile boolean serving = true;

    // Both guarded by this object's monitor.
    private boolean locked;
    private @Nullable CofferException closeFailure;

    Session(
            Environment environment,
            UnlockRequest request,
            UnlockedVault vault,
            ControlSocket socket,
            FileLocks.Held vaultLock,
            RuntimeFolder runtime,
            Log log) {
        this.request = request;
        this.vault = vault;
        this.socket = socket;
        this.vaultLock = vaultLock;
        this.runtime = runtime;
        this.log = log;
        autoLocker = new AutoLocker(environment, request.name(), vault, this::lock, log);
    }

    /** Returns once the vault is locked. If nobody hears of the unlock, it is undone. */
    void serve(Daemon.Announcer announcer) throws CofferException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::lockOnSignal, "shutdown"));
        try {
            serveUntilLocked(announcer);
        } finally {
            serving = false;
        }
    }

    private void serveUntilLocked(Daemon.Announcer announcer) throws CofferException {
        socket.start(this::respond);
        var _ = vault.drive().ended().thenRunAsync(this::forceLock, timer);
        autoLocker.follow(request.autoLock());
        every(IDLE_CHECK, autoLocker::tick);
        every(HEAP_CHECK, HeapTrimmer.ofThisProcess()::tick);
        every(TOUCH_INTERVAL, this::touch);
        try {
            announcer.announce(vault.status(autoLocker.remarks()));
        } catch (IOException _) {
            forceLock();
        }
        over.join();
        synchronized (this) {
            if (closeFailure != null) {
                throw closeFailure;
            }
        }
    }

    private void every(Duration interval, Runnable action) {
        var _ = timer.scheduleWithFixedDelay(action, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void respond(Message message, Connection connection) throws CofferException, IOException {
        switch (message.type()) {
            case STATUS -> {
                connection.send(Message.done(vault.status(autoLocker.remarks()).toJson()));
                vault.lookForNotices();
            }
            case LOCK -> lockFor(connection, message.fields().flag("force"));
            case AUTO_LOCK -> {
                autoLocker.follow(request.reverse() != null ? request.autoLock() : AutoLock.fromJson(message.fields()));
                connection.send(Message.done(new JsonObject()));
            }
            case JOB -> {
                vault.run(JobMessages.job(message), event -> send(connection, event));
                connection.send(Message.done(new JsonObject()));
            }
            default -> throw new JsonException("it is no request");
        }
    }

    static void send(Connection connection, JobEvent event) throws CofferException {
        try {
            connection.send(JobMessages.of(event));
        } catch (IOException e) {
            throw new CofferException(Reason.CANCELLED, "Cancelled.", e);
        }
    }

    /** Holds the monitor until the client has its answer, since the process ends as soon as the session is over. */
    private synchronized void lockFor(Connection client, boolean force) throws CofferException, IOException {
        lock(force);
        client.send(
                closeFailure != null
                        ? Message.failed(closeFailure)
                        : Message.done(new JsonObject()
                                .put("pid", ProcessHandle.current().pid())));
    }

    /** A signal is a way to lock, so the exit code tells how that went, where the JVM's would name the signal. */
    private void lockOnSignal() {
        CofferException failure;
        synchronized (this) {
            boolean signalled = !locked && serving;
            forceLock();
            if (!signalled) {
                return;
            }
            failure = closeFailure;
        }
        if (failure != null) {
            LockSupport.parkNanos(TIME_TO_REPORT.toNanos());
        }
        Runtime.getRuntime().halt(failure == null ? 0 : failure.reason().exitCode());
    }

    private void forceLock() {
        try {
            lock(true);
        } catch (CofferException _) {
            // Only a lock that is not forced can be refused.
        }
    }

    private synchronized void lock(boolean force) throws CofferException {
        if (locked) {
            return;
        }
        boolean unmounted = unmount(force);
        locked = true;
        try (vaultLock;
                socket) {
            try {
                vault.close();
            } finally {
                // A mount that could not be taken away keeps its record, so that the next unlock clears it.
                if (unmounted) {
                    runtime.forget(request.vault());
                }
            }
        } catch (CofferException e) {
            log.failure("locking", requireNonNullElse(e.getCause(), e));
            closeFailure = e;
        } finally {
            over.complete(true);
        }
    }

    private boolean unmount(boolean force) throws CofferException {
        try {
            vault.unmount(force);
            return true;
        } catch (CofferException e) {
            if (!force) {
                throw e;
            }
            log.failure("unmounting", e);
            return false;
        }
    }

    private void touch() {
        try {
            runtime.touch(request.vault());
        } catch (CofferException e) {
            log.failure("keeping the socket fresh", e);
        }
    }
}
