package app.coffer.ui.keys;

import static java.util.Objects.requireNonNull;

import app.coffer.app.NewSecret;
import app.coffer.app.RekeyProcess;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KdfChoice;
import app.coffer.platform.RealPaths;
import app.coffer.tasks.JobEvent;
import app.coffer.ui.kit.LeftBehind;
import app.coffer.ui.kit.Services;
import app.coffer.ui.kit.Words;
import app.coffer.vault.LockedVault;
import app.coffer.vault.SecondFactors;
import app.coffer.vault.StoredKey;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task with its answers, as it runs away from the JavaFX thread. Closing wipes the passwords. */
record KeyWork(
        Services services,
        Path vault,
        KeyTask task,
        @Nullable StoredKey subject,
        Password typed,
        @Nullable Path keyFile,
        Password fresh,
        @Nullable KdfChoice cost,
        CipherCombo cipher,
        Kdf.Function function,
        String text,
        @Nullable Path place)
        implements AutoCloseable {

    /** Shows a line of progress. It cancels the work by throwing. */
    interface Teller {
        void tell(String words) throws CofferException;
    }

    /** Returns what to tell the person; or, for {@code SHOW_RECOVERY}, the key. */
    String run(Teller teller) throws CofferException {
        var keys = services.keys();
        return switch (task) {
            case DESTROY -> done(keys.destroy(vault));
            case RECOVER -> {
                try (var recovered = recovered()) {
                    yield done(keys.recover(vault, recovered, new NewSecret(fresh, null, null)));
                }
            }
            case SELF_DESTRUCT -> {
                keys.guesses().requireUnsynced(vault);
                try (var recovered = recovered()) {
                    keys.armSelfDestruct(vault, recovered);
                    yield done(List.of());
                }
            }
            default -> withPassword(teller);
        };
    }

    private MasterKeys recovered() throws CofferException {
        return services.keys().readRecoveryKey(vault, text, place, services.environment());
    }

    private String withPassword(Teller teller) throws CofferException {
        var keys = services.keys();
        if (task == KeyTask.ADD) {
            keys.ring(vault, null).checkLabel(text);
        } else if (task == KeyTask.REKEY) {
            keys.checkRekey(vault, RealPaths.of(requireNonNull(place)));
        }
        var delay = keys.guesses().delay(vault);
        if (delay.isPositive()) {
            teller.tell(Words.of("unlock.waiting", Words.duration(Duration.ofSeconds(delay.toSeconds() + 1))));
        }
        try (var old = SecondFactors.join(typed, keyFile)) {
            var locked = LockedVault.read(vault, null);
            locked.requireFactors(old.hasSecondFactor());
            var needed = keys.guesses().attempt(vault, _ -> {}, () -> locked.needsSecondFactor(old)) ? keyFile : null;
            teller.tell("");
            try (var next = next(old, needed)) {
                return act(old, needed, next, teller);
            }
        }
    }

    /** A key file that is needed now stays needed, unless changing that is the task. */
    private NewSecret next(Password old, @Nullable Path needed) throws CofferException {
        if (task == KeyTask.REQUIRE_KEY_FILE) {
            services.keys().prepareKeyFile(vault, requireNonNull(place));
            return new NewSecret(SecondFactors.join(old.alone(), place), place, null);
        }
        if (task == KeyTask.DROP_KEY_FILE) {
            return new NewSecret(old.alone(), null, null);
        }
        return new NewSecret(needed == null ? fresh.alone() : fresh.withSecondFactorOf(old), needed, cost);
    }

    private String act(Password old, @Nullable Path needed, NewSecret next, Teller teller) throws CofferException {
        var keys = services.keys();
        var remarks = new ArrayList<String>();
        switch (task) {
            case SHOW_RECOVERY -> {
                return keys.ring(vault, null).recoveryKey(old);
            }
            case ADD -> keys.add(vault, old, text, next);
            case REMOVE -> keys.remove(vault, null, old, requireNonNull(subject).path());
            case REMEMBER -> keys.saved().save(vault, old, needed);
            case REKEY -> {
                return rekey(old, next, teller);
            }
            default -> remarks.addAll(keys.change(vault, null, old, next));
        }
        if (task == KeyTask.REQUIRE_KEY_FILE
                && keys.ring(vault, null).list().stream().anyMatch(key -> key.isLive() && !key.needsKeyFile())) {
            remarks.add(Words.of("keys.othersWithout"));
        }
        return done(remarks);
    }

    private String rekey(Password old, NewSecret next, Teller teller) throws CofferException {
        var target = RealPaths.of(requireNonNull(place));
        var leftBehind = new LeftBehind();
        try {
            var request = new RekeyProcess.Request(vault, target, cipher, function);
            RekeyProcess.run(services.environment(), request, old, next.password(), event -> {
                if (event instanceof JobEvent.Progress progress) {
                    teller.tell(Words.progress(progress));
                }
                leftBehind.note(event);
            });
        } catch (CofferException e) {
            // The new vault is in the list by now, and looks like any other.
            if (e.reason() == Reason.CANCELLED) {
                throw new CofferException(Reason.USAGE, Words.of("keys.REKEY.stopped"), e);
            }
            throw leftBehind.addedTo(e);
        }
        services.vaults().add(target, null);
        return leftBehind.isEmpty() ? done(List.of()) : Words.of("keys.REKEY.partly", leftBehind.words());
    }

    private String done(List<String> remarks) {
        return (Words.of("keys." + task + ".done") + " " + String.join(" ", remarks)).strip();
    }

    @Override
    public void close() {
        typed.close();
        fresh.close();
    }

    /** The text may be a recovery key. */
    @Override
    public String toString() {
        return "KeyWork[" + task + "]";
    }
}
