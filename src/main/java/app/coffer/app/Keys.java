package app.coffer.app;

import app.coffer.control.RuntimeFolder;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.crypto.RecoveryKey;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.platform.Environment;
import app.coffer.platform.Keychain;
import app.coffer.platform.RealPaths;
import app.coffer.tasks.JobEvent;
import app.coffer.vault.KeyRing;
import app.coffer.vault.SecondFactors;
import app.coffer.vault.WordLists;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a person does with a vault's keys. Changes run one at a time across processes, also while the vault is unlocked,
 * and those that return a list return what the person should be told besides.
 */
public final class Keys {

    private static final Duration CHANGE_PATIENCE = Duration.ofSeconds(30);

    private final RuntimeFolder runtime;
    private final Vaults vaults;
    private final SecureRandom random;
    private final Rekeying rekeying;
    private final SavedPasswords saved;
    private final Guesses guesses;

    private interface Step {
        void run() throws CofferException;
    }

    public Keys(Environment environment, RuntimeFolder runtime, Vaults vaults, SecureRandom random, Clock clock) {
        this.runtime = runtime;
        this.vaults = vaults;
        this.random = random;
        rekeying = new Rekeying(runtime, vaults, random, clock);
        saved = new SavedPasswords(Keychain.of(environment), vaults);
        guesses = new Guesses(environment, vaults, clock, this::destroy);
    }

    public SavedPasswords saved() {
        return saved;
    }

    public Guesses guesses() {
        return guesses;
    }

    /** For what only reads. */
    public KeyRing ring(Path vault, @Nullable Path external) {
        return new KeyRing(vault, external, UnaryOperator.identity(), random);
    }

    public List<String> change(Path vault, @Nullable Path external, Password old, NewSecret fresh)
            throws CofferException {
        alone(vault, () -> ring(vault, external).change(old, fresh.password(), fresh.kdf()));
        return inKeychain(() -> {
            try (var kept = saved.load(vaults.at(vault))) {
                if (vaults.at(vault).keychainId() != null && (kept == null || kept.sameAs(old))) {
                    saved.save(vault, fresh.password(), fresh.keyFile());
                }
            }
        });
    }

    public void add(Path vault, Password existing, String label, NewSecret fresh) throws CofferException {
        alone(vault, () -> ring(vault, null).add(existing, label, fresh.password(), fresh.kdf()));
    }

    public void remove(Path vault, @Nullable Path external, Password password, String label) throws CofferException {
        alone(vault, () -> ring(vault, external).remove(password, label));
    }

    /** The keys that a typed recovery key stands for, once they are known to be this vault's. */
    public MasterKeys readRecoveryKey(Path vault, String typed, @Nullable Path wordList, Environment environment)
            throws CofferException {
        var keys = RecoveryKey.isWords(typed)
                ? RecoveryKey.parseWords(typed, WordLists.read(wordList, environment))
                : RecoveryKey.parse(typed);
        try {
            ring(vault, null).requireOwn(keys);
            return keys;
        } catch (CofferException e) {
            keys.close();
            throw e;
        }
    }

    public List<String> recover(Path vault, MasterKeys keys, NewSecret fresh) throws CofferException {
        alone(vault, () -> ring(vault, null).recover(keys, fresh.password(), fresh.kdf()));
        guesses.reset(vault);
        return inKeychain(() -> {
            if (vaults.at(vault).keychainId() != null) {
                saved.save(vault, fresh.password(), fresh.keyFile());
            }
        });
    }

    /** Lets wrong passwords destroy the keys. Only someone who has typed the recovery key back has {@code recovered}. */
    public void armSelfDestruct(Path vault, MasterKeys recovered) throws CofferException {
        guesses.arm(vault, ring(vault, null).requireOwn(recovered));
    }

    /** Erases every wrapped key in the vault folder, and the saved password. An unlocked vault stays so until it locks. */
    public List<String> destroy(Path vault) throws CofferException {
        alone(vault, () -> ring(vault, null).destroy());
        guesses.reset(vault);
        return inKeychain(() -> saved.forget(vault));
    }

    /** Takes a vault off the list, and its password out of the keychain, where nothing would lead to it any more. */
    public List<String> unlist(Path vault) throws CofferException {
        var remarks = inKeychain(() -> saved.forget(vault));
        vaults.remove(vault);
        return remarks;
    }

    /** Fails unless a rekey could start or go on there. Returns whether it would go on. */
    public boolean checkRekey(Path vault, Path target) throws CofferException {
        return rekeying.check(vault, target);
    }

    /**
     * Copies a locked vault into one with fresh master keys, which it makes and lists unless an earlier try did. Without
     * a {@code cipher} it keeps the old vault's. It is for a process that ends soon; the window has {@link RekeyProcess}.
     */
    public void rekey(
            Path vault,
            @Nullable Path external,
            Password old,
            Path target,
            NewSecret fresh,
            @Nullable CipherCombo cipher,
            boolean measure,
            JobEvent.Listener listener)
            throws CofferException {
        rekeying.run(vault, external, old, target, fresh, cipher, measure, listener);
    }

    /** Makes a key file of random bytes unless the file exists, and returns whether it did. */
    public boolean prepareKeyFile(Path vault, Path file) throws CofferException {
        requireApart(vault, file);
        return SecondFactors.createIfMissing(file, random);
    }

    /** For a key file or a recovery key: in the vault's folder it protects nothing, and on its drive it is locked in. */
    public void requireApart(Path vault, Path file) throws CofferException {
        var real = RealPaths.of(file);
        var daemon = runtime.record(vault);
        var drive = daemon == null ? null : daemon.mountPoint();
        if (real.startsWith(vault) || (drive != null && real.startsWith(drive))) {
            throw new CofferException(
                    Reason.USAGE, file + " lies in the vault that it is to open. Keep it somewhere else.");
        }
    }

    private void alone(Path vault, Step step) throws CofferException {
        try (var lock = runtime.lockKeys(vault, CHANGE_PATIENCE)) {
            if (lock == null) {
                throw new CofferException(
                        Reason.ALREADY_UNLOCKED,
                        "Another Coffer is changing the keys of " + vault + ". Let it finish first.");
            }
            step.run();
        }
    }

    /** The vault has changed by now, so trouble with the keychain is a remark and no failure. */
    private static List<String> inKeychain(Step step) {
        try {
            step.run();
            return List.of();
        } catch (CofferException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }
}
