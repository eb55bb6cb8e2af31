package app.coffer.ui.vault;

import app.coffer.app.VaultEntry;
import app.coffer.app.VaultState.Condition;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.ui.kit.Attempt;
import app.coffer.ui.kit.Services;
import app.coffer.ui.kit.Words;
import app.coffer.vault.SecondFactors;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The form of a locked vault, and the unlock that comes of it. */
public final class UnlockModel {
    private final VaultModel vault;
    private final Services services;
    private final Attempt attempt;
    private final StringProperty password = new SimpleStringProperty("");
    private final BooleanProperty readOnly = new SimpleBooleanProperty();
    private final BooleanProperty remember = new SimpleBooleanProperty();
    private final StringProperty waiting = new SimpleStringProperty("");

    UnlockModel(VaultModel vault) {
        this.vault = vault;
        services = vault.services();
        attempt = new Attempt(services);
        vault.state().map(state -> state.entry().drive().readOnly()).subscribe(always -> readOnly.set(always));
    }

    public Attempt attempt() {
        return attempt;
    }

    public StringProperty password() {
        return password;
    }

    /** For the next unlock only. */
    public BooleanProperty readOnly() {
        return readOnly;
    }

    /** Whether the next password that unlocks is saved in the keychain. */
    public BooleanProperty remember() {
        return remember;
    }

    /** Why an unlock is being delayed, or empty. */
    public ObservableValue<String> waiting() {
        return attempt.busy().flatMap(busy -> waiting.map(words -> busy ? words : ""));
    }

    /** With nothing typed, it tries the keychain. */
    public void submit() {
        if (attempt.busy().get()) {
            return;
        }
        try {
            if (!password.get().isEmpty()) {
                var keyFile = vault.keys().secondFactor();
                var secret = Password.of(password.get());
                password.set("");
                unlockWith(secret, keyFile);
            } else if (entry().keychainId() != null) {
                unlockFromKeychain(true);
            } else {
                attempt.refuse(Words.of("unlock.empty"));
            }
        } catch (CofferException e) {
            attempt.failure().set(e);
        }
    }

    /** Takes over a typed password, and opens the drive once it is there. */
    public void unlockWith(Password typed, @Nullable Path keyFile) {
        var work = beginUnlock();
        boolean save = remember.get();
        attempt.ask(
                () -> {
                    try (var secret = SecondFactors.join(typed, keyFile)) {
                        var status = work.typed(secret, words -> services.ui().execute(() -> waiting.set(words)));
                        vault.refresh();
                        if (save) {
                            saveInKeychain(work.entry().path(), secret.alone(), keyFile);
                        }
                        return status;
                    } finally {
                        services.ui().execute(vault.keys()::load);
                    }
                },
                status -> vault.reveal(status.mountPoint()));
    }

    /** The vault is unlocked by now, so a failure shows beside it and not in the form that has gone. */
    private void saveInKeychain(Path folder, Password secret, @Nullable Path keyFile) {
        services.ui().execute(() -> {
            remember.set(false);
            vault.errand().run(() -> {
                try (secret) {
                    services.keys().saved().save(folder, secret, keyFile);
                    vault.refresh();
                }
            });
        });
    }

    public void unlockAtStart() {
        if (entry().unlockAtStart()
                && (vault.condition() == Condition.LOCKED || vault.condition() == Condition.STOPPED)) {
            unlockFromKeychain(false);
        }
    }

    private void unlockFromKeychain(boolean open) {
        var work = beginUnlock();
        var chosen = vault.keys().keyFile().get();
        attempt.ask(
                () -> {
                    var status =
                            work.fromKeychain(chosen.isEmpty() ? work.entry().keyFile() : Path.of(chosen));
                    vault.refresh();
                    return status;
                },
                status -> vault.reveal(open ? status.mountPoint() : null));
    }

    private Unlocking beginUnlock() {
        vault.locking().failure().set(null);
        waiting.set("");
        return new Unlocking(services, entry().withReadOnly(readOnly.get()));
    }

    /** Changes the setting that kept the vault from unlocking. */
    public void mend(UnaryOperator<VaultEntry> change) {
        var folder = vault.path();
        attempt.run(() -> {
            services.vaults().change(folder, change);
            vault.refresh();
        });
    }

    void forget() {
        password.set("");
        attempt.failure().set(null);
    }

    private VaultEntry entry() {
        return vault.state().getValue().entry();
    }
}
