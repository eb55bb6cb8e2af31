package app.coffer.app;

import static java.util.Objects.requireNonNull;

import app.coffer.control.RuntimeFolder;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.Json;
import app.coffer.json.JsonObject;
import app.coffer.platform.AtomicFiles;
import app.coffer.platform.Environment;
import app.coffer.platform.PrivateFolders;
import app.coffer.sync.SyncFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Counts the wrong passwords that are typed on this computer: each makes the next wait longer, and by choice ten in a
 * row destroy the wrapped keys. Passwords from scripts and from the keychain never come here.
 */
public final class Guesses {
    public static final int FATAL = 10;

    private static final int FREE = 2;
    private static final int MOST_DOUBLINGS = 10;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Environment environment;
    private final Vaults vaults;
    private final InstantSource clock;
    private final Destruction destruction;

    /** Something that fails with {@code WRONG_PASSWORD} if the typed password is wrong, and for no other reason. */
    public interface Guess<T> {
        T run() throws CofferException;
    }

    interface Destruction {
        void destroy(Path vault) throws CofferException;
    }

    private record Count(int wrong, Instant last) {}

    Guesses(Environment environment, Vaults vaults, InstantSource clock, Destruction destruction) {
        this.environment = environment;
        this.vaults = vaults;
        this.clock = clock;
        this.destruction = destruction;
    }

    /** How long the next typed password has to wait. */
    public Duration delay(Path vault) {
        var count = read(vault);
        if (count.wrong() <= FREE) {
            return Duration.ZERO;
        }
        long full = Math.min(1000L << Math.min(count.wrong() - FREE - 1, MOST_DOUBLINGS), LONGEST_WAIT.toMillis());
        // A clock that was set back must not lock anyone out.
        return Duration.ofMillis(
                Math.clamp(full - (clock.millis() - count.last().toEpochMilli()), 0, full));
    }

    /** Waits out the delay, of which it tells first, and then counts how the guess fares. An interrupt cancels it. */
    public <T> T attempt(Path vault, Consumer<Duration> waiting, Guess<T> guess) throws CofferException {
        waitOut(vault, waiting);
        try {
            var result = guess.run();
            reset(vault);
            return result;
        } catch (CofferException e) {
            throw e.reason() == Reason.WRONG_PASSWORD ? counted(vault, e) : e;
        }
    }

    /**
     * For a guess that another process judges, which would go on if this one were killed. So it is counted first, and
     * forgiven once it proves right: by working, or by passing {@code check} after it failed for another reason. It is
     * not for a vault that destroys its keys, where only a guess that is known to be wrong may count.
     */
    public <T> T attemptElsewhere(Path vault, Consumer<Duration> waiting, Guess<T> guess, Guess<?> check)
            throws CofferException {
        waitOut(vault, waiting);
        int count = read(vault).wrong() + 1;
        store(vault, count);
        try {
            var result = guess.run();
            reset(vault);
            return result;
        } catch (CofferException e) {
            // The delay runs from the answer.
            store(vault, count);
            if (e.reason() != Reason.WRONG_PASSWORD && e.reason() != Reason.CANCELLED) {
                check.run();
                reset(vault);
            }
            throw e;
        }
    }

    private void waitOut(Path vault, Consumer<Duration> waiting) throws CofferException {
        var delay = delay(vault);
        if (delay.isPositive()) {
            waiting.accept(Duration.ofSeconds(Math.ceilDiv(delay.toMillis(), 1000)));
            try {
                Thread.sleep(delay);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CofferException(Reason.CANCELLED, "Cancelled.", e);
            }
        }
    }

    /** Returns whether it could. */
    private boolean store(Path vault, int count) {
        try {
            PrivateFolders.create(requireNonNull(file(vault).getParent()));
            AtomicFiles.write(
                    file(vault),
                    Json.write(new JsonObject()
                            .put("version", 1)
                            .put("wrong", count)
                            .put("lastMillis", clock.millis())));
            return true;
        } catch (IOException _) {
            // A full disk must not hide that the password was wrong.
            return false;
        }
    }

    private CofferException counted(Path vault, CofferException wrong) throws CofferException {
        int count = read(vault).wrong() + 1;
        if (!store(vault, count) || !isArmed(vault)) {
            return wrong;
        }
        if (count < FATAL) {
            return new CofferException(
                    wrong.reason(),
                    wrong.getMessage() + " After " + (FATAL - count) + " more, the vault's keys are destroyed.",
                    wrong);
        }
        destruction.destroy(vault);
        return new CofferException(
                wrong.reason(),
                "That was wrong password number " + FATAL
                        + ", so the vault's keys have been destroyed. Only the recovery key opens it now.",
                wrong);
    }

    /** Asked anew each time: the folder may have come to be synced, or to hold a vault with another recovery key. */
    private boolean isArmed(Path vault) throws CofferException {
        var proof = vaults.at(vault).selfDestructProof();
        return proof != null
                && Files.isDirectory(vault.resolve(proof))
                && syncClient(vault).isEmpty();
    }

    /** {@code proof} is a folder that only the vault of the confirmed recovery key has. */
    void arm(Path vault, String proof) throws CofferException {
        requireUnsynced(vault);
        reset(vault);
        if (read(vault).wrong() > 0) {
            throw new CofferException(Reason.FAILED, "Could not remove " + file(vault) + ". Remove it, and try again.");
        }
        vaults.change(vault, entry -> entry.withSelfDestructProof(proof));
    }

    public void disarm(Path vault) throws CofferException {
        vaults.change(vault, entry -> entry.withSelfDestructProof(null));
    }

    public void requireUnsynced(Path vault) throws CofferException {
        var client = syncClient(vault);
        if (client.isPresent()) {
            throw new CofferException(
                    Reason.FAILED,
                    "This vault is synced by " + client.get().title()
                            + ", so the loss of its keys would spread to every computer. It cannot be set to destroy them.");
        }
    }

    public Optional<SyncFolders.Client> syncClient(Path vault) {
        return SyncFolders.find(environment)
                .holding(vault)
                .map(SyncFolders.Folder::client)
                .or(() -> SyncFolders.marking(vault));
    }

    void reset(Path vault) {
        try {
            Files.deleteIfExists(file(vault));
        } catch (IOException _) {
            // Then the count cannot grow either.
        }
    }

    private Count read(Path vault) {
        try {
            var json = Json.readObject(Files.readAllBytes(file(vault)));
            return new Count(
                    Math.clamp(json.number("wrong"), 0, Short.MAX_VALUE),
                    Instant.ofEpochMilli(json.number("lastMillis")));
        } catch (IOException _) {
            return new Count(0, Instant.EPOCH);
        }
    }

    private Path file(Path vault) {
        return environment.stateFolder().resolve("guesses").resolve(RuntimeFolder.keyOf(vault) + ".json");
    }
}
