package app.coffer.engine;

import static java.util.Objects.requireNonNullElse;

import app.coffer.api.CofferException;
import app.coffer.api.Connection;
import app.coffer.api.Event;
import app.coffer.api.Request;
import app.coffer.api.UnlockSettings;
import app.coffer.os.FileLocks;
import app.coffer.os.Log;
import app.coffer.os.process.OrderlyExit;
import app.coffer.os.process.RequestServer;
import app.coffer.os.process.RuntimeFolder;
import app.coffer.os.process.Transport;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/** Serves an unlocked vault until something locks it: a client, the {@link AutoLocker}, a signal, or an unmount from outside. */
@VaultScope
final class Session {
    private static final Duration IDLE_CHECK = Duration.ofSeconds(1);
    private static final Duration PATH_CHECK = Duration.ofMillis(500);

    /** For the serving thread, to print why the last changes could not be written. */
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(1);

    private final UnlockSettings request;
    private final UnlockedVault vault;

    private final FileLocks.Held vaultLock;
    private final RuntimeFolder runtime;
    private final Transport transport;
    private final Log log;
    private final AutoLocker autoLocker;
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("timer").factory());

    private volatile boolean serving = true;

    // All guarded by this object's monitor.
    private boolean locked;
    private @Nullable RequestServer server;
    private @Nullable CofferException closeFailure;

    @Inject
    Session(
            UnlockSettings request,
            UnlockedVault vault,
            AutoLocker autoLocker,
            FileLocks.Held vaultLock,
            RuntimeFolder runtime,
            Transport transport,
            Log log) {

        this.request = request;
        this.vault = vault;
        this.autoLocker = autoLocker;
        this.vaultLock = vaultLock;
        this.runtime = runtime;
        this.transport = transport;
        this.log = log;
    }

    /** Returns once the vault is locked. If nobody hears of the unlock, it is undone. */
    void serve(Event.Listener announcer) throws CofferException {
        var requests = start();
        HeapTrimmer.afterKeyDerivation();
        Runtime.getRuntime().addShutdownHook(new Thread(this::lockOnSignal, "shutdown"));
        try {
            requests.start(connection -> connection.answer((asked, listener) -> respond(asked, listener, connection)));
            serveUntilLocked(announcer);
        } finally {
            serving = false;
        }
    }

    private synchronized RequestServer start() throws CofferException {
        try {
            vault.mount();
            server = new RequestServer(transport.listen(RuntimeFolder.keyOf(request.vault())));
            return server;
        } catch (CofferException e) {
            try (vault) {
                vault.unmount(true);
                runtime.forget(request.vault());
                throw e;
            }
        }
    }

    private void serveUntilLocked(Event.Listener announcer) throws CofferException {
        var _ = vault.drive().ended().thenRunAsync(this::forceLock, timer);
        autoLocker.follow(request.autoLock());
        var _ = timer.scheduleWithFixedDelay(
                autoLocker::tick, IDLE_CHECK.toMillis(), IDLE_CHECK.toMillis(), TimeUnit.MILLISECONDS);

        // Not on the timer, which has to lock the vault even if its disk does not answer.
        Thread.ofPlatform().daemon().name("path").start(() -> {
            while (!over.isDone()) {
                LockSupport.parkNanos(PATH_CHECK.toNanos());
                vault.followPath();
            }
        });
        try {
            announcer.accept(new Event.Status(vault.status(autoLocker.remarks())));
        } catch (CofferException _) {
            forceLock();
        }
        over.join();
        synchronized (this) {
            if (closeFailure != null) {
                throw closeFailure;
            }
        }
    }

    private void respond(Request asked, Event.Listener listener, Connection client) throws CofferException {
        try {
            switch (asked) {
                case Request.Status _ -> {
                    listener.accept(new Event.Status(vault.status(autoLocker.remarks())));
                    vault.lookForNotices();
                }
                case Request.Lock(var force) -> lockFor(client, force);
                case Request.SetAutoLock(var rules) ->
                    autoLocker.follow(request.reverse() != null ? request.autoLock() : rules);
                case Request.Run(var job) -> vault.run(job, listener, client);
                default -> throw new IllegalArgumentException("not for a daemon");
            }
        } catch (RuntimeException | StackOverflowError e) {
            log.failure("answering a client", e);
            throw CofferException.unexpected(e);
        }
    }

    /** Holds the monitor until the client has its answer, since the process ends as soon as the session is over. */
    private synchronized void lockFor(Connection client, boolean force) throws CofferException {
        lock(force);
        client.tell(new Event.Locked(ProcessHandle.current().pid(), vault.lastRemark()));
        client.tell(closeFailure == null ? new Event.Done() : Event.Failed.of(closeFailure));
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
        OrderlyExit.announce();
        Runtime.getRuntime().halt(failure == null ? 0 : failure.reason().exitCode());
    }

    private void forceLock() {
        try {
            lock(true);
        } catch (CofferException _) {
            // Only a lock that is not forced can be refused.
        }
    }

    synchronized void lock(boolean force) throws CofferException {
        if (locked) {
            return;
        }

        boolean unmounted = unmount(force);
        locked = true;
        try (vaultLock;
                var _ = server) {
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
}
