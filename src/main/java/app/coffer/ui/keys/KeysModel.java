package app.coffer.ui.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.crypto.CipherCombo;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Configuration;
import app.coffer.platform.AtomicFiles;
import app.coffer.platform.Keychain;
import app.coffer.ui.kit.Attempt;
import app.coffer.ui.kit.OpenedVault;
import app.coffer.ui.kit.Words;
import app.coffer.vault.LockedVault;
import app.coffer.vault.StoredKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** What is known of a vault's keys without a password, and which task is open. */
public final class KeysModel {
    private final OpenedVault vault;
    private final Attempt reading;
    private final Attempt attempt;
    private final ObjectProperty<List<StoredKey>> stored = new SimpleObjectProperty<>(List.of());
    private final BooleanProperty cofferOnly = new SimpleBooleanProperty();
    private final ObjectProperty<CipherCombo> cipher = new SimpleObjectProperty<>(Configuration.DEFAULT.cipherCombo());
    private final ObjectProperty<Keychain.State> keychain = new SimpleObjectProperty<>(Keychain.State.ABSENT);
    private final ObjectProperty<@Nullable KeyForm> form = new SimpleObjectProperty<>();
    private final StringProperty keyFile = new SimpleStringProperty("");
    private final StringProperty report = new SimpleStringProperty("");
    private final StringProperty recoveryKey = new SimpleStringProperty("");
    private final StringProperty offeredKey = new SimpleStringProperty("");

    public KeysModel(OpenedVault vault) {
        this.vault = vault;
        reading = new Attempt(vault.services());
        attempt = new Attempt(vault.services());
    }

    OpenedVault vault() {
        return vault;
    }

    /** For what needs no form. */
    public Attempt attempt() {
        return attempt;
    }

    /** Without the backup that merely equals the first password's file. */
    public ReadOnlyObjectProperty<List<StoredKey>> stored() {
        return stored;
    }

    public ObservableValue<Boolean> cofferOnly() {
        return cofferOnly;
    }

    /** The default one until it is known. */
    public ReadOnlyObjectProperty<CipherCombo> cipher() {
        return cipher;
    }

    public ObservableValue<Boolean> hasKeyFile() {
        return stored.map(keys -> keys.stream().anyMatch(StoredKey::needsKeyFile));
    }

    public ObservableValue<Boolean> hasKeychain() {
        return keychain.map(state -> state != Keychain.State.ABSENT);
    }

    public ReadOnlyObjectProperty<@Nullable KeyForm> form() {
        return form;
    }

    /** The path of the key file that goes with a typed password, or empty. */
    public StringProperty keyFile() {
        return keyFile;
    }

    /** What the last task did. */
    public StringProperty report() {
        return report;
    }

    /** Empty unless it is on show. */
    public StringProperty recoveryKey() {
        return recoveryKey;
    }

    /** The recovery key of a vault that has just been made, until it is looked at or declined. */
    public StringProperty offeredKey() {
        return offeredKey;
    }

    public void load() {
        var keys = vault.services().keys();
        var path = vault.path();
        var remembered = vault.state().getValue().entry().keyFile();
        if (remembered != null && keyFile.get().isEmpty()) {
            keyFile.set(remembered.toString());
        }
        reading.ask(
                () -> keys.ring(path, null).list(),
                all -> stored.set(all.stream()
                        .filter(key -> key.role() != StoredKey.Role.BACKUP)
                        .toList()));
        reading.ask(() -> LockedVault.isCofferOnly(path), cofferOnly::set);
        reading.ask(
                () -> Optional.ofNullable(LockedVault.claimedCipher(path)), claimed -> claimed.ifPresent(cipher::set));
        new Attempt(vault.services()).ask(keys.saved().keychain()::state, keychain::set);
    }

    public void open(KeyTask task) {
        open(task, null);
    }

    /** {@code subject} is the password to remove. */
    public void open(KeyTask task, @Nullable StoredKey subject) {
        close();
        if (form.get() == null) {
            form.set(new KeyForm(this, task, subject));
        }
    }

    /** Back to the list, with nothing secret left on show. A task that is at work stays. */
    public void close() {
        var open = form.get();
        if (open != null && !open.attempt().busy().get()) {
            open.forget();
            form.set(null);
        }
        recoveryKey.set("");
        report.set("");
        attempt.failure().set(null);
    }

    public boolean isRekeying() {
        var open = form.get();
        return open != null
                && open.task() == KeyTask.REKEY
                && open.attempt().busy().get();
    }

    public void showOffered() {
        close();
        recoveryKey.set(offeredKey.get());
        offeredKey.set("");
    }

    public void chooseKeyFile() {
        vault.services().desktop().chooseFiles(Words.of("keys.keyFile")).stream()
                .findFirst()
                .ifPresent(file -> keyFile.set(file.toString()));
    }

    /** The chosen key file, if any password needs one. It refuses to go without where all do. */
    public @Nullable Path secondFactor() throws CofferException {
        var live = stored.get().stream().filter(StoredKey::isLive).toList();
        if (keyFile.get().isEmpty() && !live.isEmpty() && live.stream().allMatch(StoredKey::needsKeyFile)) {
            throw new CofferException(Reason.USAGE, Words.of("keys.noKeyFile"));
        }
        return keyFile.get().isEmpty() || !hasKeyFile().getValue() ? null : Path.of(keyFile.get());
    }

    public void forgetPassword() {
        var path = vault.path();
        change(() -> vault.services().keys().saved().forget(path));
    }

    public void setUnlockAtStart(boolean on) {
        var path = vault.path();
        change(() -> vault.services().vaults().change(path, entry -> entry.withUnlockAtStart(on)));
    }

    public void disarm() {
        var path = vault.path();
        change(() -> vault.services().keys().guesses().disarm(path));
    }

    private void change(Attempt.Step step) {
        report.set("");
        attempt.run(() -> {
            step.run();
            vault.refresh();
        });
    }

    /** In lines of seven groups, which is how it is shown, saved and printed. */
    static String inLines(String key) {
        return key.replaceAll("((?:\\w{4}-){6}\\w{4})-", "$1\n").replace('-', ' ');
    }

    /** The file holds the key alone, so that {@code coffer recover} reads it as it is. */
    public void saveRecoveryKey() {
        var path = vault.path();
        var text = inLines(recoveryKey.get()) + "\n";
        vault.services()
                .desktop()
                .chooseNewFile(
                        Words.of("keys.recovery"),
                        Words.of("keys.recovery.file", name().replaceAll("[<>:\"/\\\\|?*]", "_")))
                .ifPresent(file -> attempt.run(
                        () -> {
                            vault.services().keys().requireApart(path, file);
                            try {
                                AtomicFiles.write(file, text.getBytes(UTF_8));
                            } catch (IOException e) {
                                throw CofferException.couldNot("save " + file, e);
                            }
                        },
                        () -> report.set(
                                Words.of("keys.recovery.saved", vault.services().shown(file)))));
    }

    public void printRecoveryKey() {
        attempt.failure().set(null);
        if (!vault.services().desktop().print(Words.of("keys.recovery.sheet", name(), inLines(recoveryKey.get())))) {
            attempt.refuse(Words.of("keys.recovery.noPrinter"));
        }
    }

    String name() {
        return vault.state().getValue().entry().name();
    }
}
