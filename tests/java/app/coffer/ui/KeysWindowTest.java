package app.coffer.ui;

import static app.coffer.app.VaultState.Condition.LOCKED;
import static app.coffer.app.VaultState.Condition.MISSING;
import static app.coffer.app.VaultState.Condition.UNLOCKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import app.coffer.app.VaultState;
import app.coffer.control.AutoLock;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.Password;
import app.coffer.format.Layout;
import app.coffer.testing.Cryptomator;
import app.coffer.testing.DesktopBus;
import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import app.coffer.ui.keys.KeyTask;
import app.coffer.ui.shell.MainWindow;
import app.coffer.ui.shell.WindowModel;
import app.coffer.ui.shell.WindowModel.Page;
import app.coffer.vault.LockedVault;
import app.coffer.vault.VaultFolders;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.ListView;
import javafx.scene.control.TextInputControl;
import javafx.stage.Stage;
import org.cryptomator.cryptolib.api.InvalidPassphraseException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.testfx.api.FxToolkit;

/** The key flows, the trash and backups in the real window. Its controls are filled and fired directly, since a robot types slowly. */
class KeysWindowTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Rig rig;
    private Stage stage;

    @BeforeAll
    static void startJavaFx() throws Throwable {
        Display.name();
        System.setProperty("testfx.robot", "glass");
        FxToolkit.registerPrimaryStage();
        Platform.setImplicitExit(false);
    }

    private void open() {
        rig = new Rig(sandbox, Platform::runLater, VaultFolders::isVault);
        rig.act(() -> {
            stage = new Stage();
            new MainWindow(stage, rig.window).raise();
            rig.window.unlockAtStart();
        });
    }

    @AfterEach
    void close() {
        rig.act(stage::close);
        rig.close();
    }

    private List<Node> showing(String selector) {
        return stage.getScene().getRoot().lookupAll(selector).stream()
                .filter(node -> !node.isDisabled()
                        && Stream.iterate(node, Objects::nonNull, Node::getParent)
                                .allMatch(Node::isVisible))
                .toList();
    }

    private void with(String id, Consumer<Node> action) {
        rig.until(() -> {
            var found = showing("#" + id).stream().findFirst();
            found.ifPresent(action);
            return found.isPresent();
        });
    }

    private void press(String... ids) {
        for (var id : ids) {
            with(id, node -> ((ButtonBase) node).fire());
        }
    }

    private void fill(String id, String text) {
        with(id, node -> ((TextInputControl) node).setText(text));
    }

    private void see(String words) {
        rig.until(() -> showing(".label").stream()
                .anyMatch(label -> String.valueOf(((Labeled) label).getText()).contains(words)));
    }

    private void choose(String password) {
        fill("keys-new", password);
        fill("keys-again", password);
    }

    private void submit(String password, String expected) {
        fill("keys-password", password);
        press("keys-go");
        see(expected);
    }

    @Test
    void advancedShowsMeasuredSpeedsAndMakesAVaultThatARekeyLeadsBack() throws Exception {
        open();
        rig.until(() -> rig.window.page().get() == Page.WELCOME);
        rig.act(() -> rig.window.go(Page.PREFERENCES));
        press("preferences-benchmark");
        see("MB/s");
        press("benchmark-stop", "benchmark-done");

        rig.act(() -> rig.window.go(Page.CREATE));
        fill("create-name", "V");
        fill("create-password", TestVault.PASSWORD);
        fill("create-again", TestVault.PASSWORD);
        press("ciphers-advanced", "ciphers-SIV_CHACHA20_POLY1305");
        see("Only Coffer will open");
        see("MB/s");
        press("ciphers-ARGON2ID", "create-go", "vault-lock");
        var folder = rig.vault("V", LOCKED).path();
        see("opens in Coffer only");
        assertThat(LockedVault.claimedCipher(folder)).isEqualTo(CipherCombo.SIV_CHACHA20_POLY1305);
        assertThat(folder.resolve(Layout.KEY_FILE)).doesNotExist();

        press("tab-KEYS");
        see("encrypted with ChaCha20-Poly1305");
        press("keys-REKEY");
        see("Only Coffer will open");
        rig.act(() -> List.of("#ciphers-SIV_GCM", "#ciphers-SCRYPT")
                .forEach(id -> ((ButtonBase) stage.getScene().lookup(id)).fire()));
        choose("second horse");
        submit(TestVault.PASSWORD, "copied and verified");
        Cryptomator.open(folder.resolveSibling("V new"), "second horse").close();
    }

    @Test
    void everyTaskOfTheKeysTabWorks() throws Exception {
        var folder = sandbox.path("V");
        try (var vault = TestVault.create(folder)) {
            vault.write("note", "kept");
        }
        open();
        rig.services.vaults().add(folder, null);
        press("tab-KEYS", "keys-CHANGE");
        choose("second horse");
        submit("wrong", "Wrong password");
        submit(TestVault.PASSWORD, "history may keep");
        Cryptomator.open(folder, "second horse").close();
        assertThatThrownBy(() -> Cryptomator.open(folder)).isInstanceOf(InvalidPassphraseException.class);

        press("keys-ADD");
        fill("keys-label", "Sam");
        choose("third horse");
        submit("second horse", "is added");
        see("Sam");
        var keys = rig.vault("V", LOCKED).keys();
        rig.act(() -> keys.open(KeyTask.REMOVE, keys.stored().get().getFirst()));
        submit("third horse", "Only new master keys");
        Cryptomator.open(folder, "third horse").close();

        rig.chosen = sandbox.path("stick");
        press("keys-REQUIRE_KEY_FILE", "keys-makeKeyFile");
        submit("third horse", "opens in Coffer only");
        assertThat(folder.resolve(Layout.KEY_FILE)).doesNotExist();
        press("tab-OVERVIEW", "keys-keyFile");
        fill("unlock-password", "third horse");
        press("unlock-go", "vault-lock");
        rig.vault("V", LOCKED);
        press("tab-KEYS", "keys-DROP_KEY_FILE");
        submit("third horse", "needs no key file");

        press("keys-SHOW_RECOVERY");
        submit("third horse", "Keep it on paper");
        rig.chosen = folder.resolve("key.txt");
        press("keys-print", "keys-save");
        see("Keep it somewhere else");
        rig.chosen = sandbox.path("key.txt");
        press("keys-save");
        see("Saved as");
        var recoveryKey = Files.readString(sandbox.path("key.txt"));
        assertThat(rig.printed).singleElement().asString().contains(recoveryKey);

        press("keys-done", "keys-REKEY");
        choose(TestVault.PASSWORD);
        submit("third horse", "copied and verified");
        assertThat(Cryptomator.describe(sandbox.path("V new"))).containsKey("note");

        press("keys-SELF_DESTRUCT");
        fill("keys-recovery", recoveryKey);
        press("keys-go", "keys-disarm", "keys-DESTROY", "keys-go");
        see("Type V to go on");
        fill("keys-name", "V");
        press("keys-go");
        see("keys are destroyed");

        sandbox.shell("rm -r V/vault.cryptomator* V/coffer").expect(0);
        rig.vault("V", MISSING);
        press("missing-recover");
        fill("keys-recovery", recoveryKey.substring(1));
        choose("fourth horse");
        press("keys-go");
        see("typing mistake");
        fill("keys-recovery", recoveryKey.toLowerCase(Locale.ROOT));
        press("keys-go");
        rig.vault("V", LOCKED);
        try (var files = Cryptomator.open(folder, "fourth horse")) {
            assertThat(Files.readString(files.getPath("/note"))).isEqualTo("kept");
        }
    }

    @Test
    void aNewVaultOffersItsRecoveryKeyAndCanUnlockAtStartAndLockWithTheScreen() throws Exception {
        var bus = new DesktopBus(sandbox);
        bus.startKeyring();
        open();
        press("welcome-create", "unlock-remember");
        fill("create-name", "Taxes");
        fill("create-password", "plum tractor");
        fill("create-again", "plum tractor");
        press("create-go", "offer-show");
        var folder = sandbox.path("Vaults/Taxes");
        see(rig.services
                .keys()
                .ring(folder, null)
                .recoveryKey(Password.of("plum tractor"))
                .substring(0, 34)
                .replace('-', ' '));
        press("keys-done", "keys-atStart", "tab-SETTINGS", "settings-careful");
        await().until(() -> rig.services.vaults().at(folder).carefulWrites()
                && rig.services.vaults().at(folder).unlockAtStart());
        assertThat(rig.services.vaults().at(folder).unlockRequest(AutoLock.NONE).carefulWrites())
                .isTrue();
        assertThat(bus.savedPassword()).isEqualTo("plum tractor");
        press("vault-lock");
        rig.vault("Taxes", LOCKED);

        close();
        open();
        rig.vault("Taxes", UNLOCKED);
        rig.act(() -> rig.window.go(WindowModel.Page.PREFERENCES));
        press("preferences-screen");
        rig.finish(rig.window.preferences().attempt());
        bus.lockScreen(true);
        rig.vault("Taxes", LOCKED);

        bus.lockKeyring();
        press("preferences-done", "unlock-go");
        see("Type it here");
    }

    @Test
    void theTrashIsTurnedOnAtCreationSearchedRestoredFromAndEmptied() throws Exception {
        open();
        press("welcome-create");
        fill("create-name", "V");
        fill("create-password", TestVault.PASSWORD);
        fill("create-again", TestVault.PASSWORD);
        press("trash-on", "create-go");
        var vault = rig.vault("V", VaultState.Condition.UNLOCKED);
        rig.finish(vault.unlock().attempt());
        sandbox.shell("cd Coffer/V && mkdir a && echo kept >a/letter && touch photo && rm -r a photo")
                .expect(0);

        press("tab-TRASH");
        see("photo");
        fill("trash-search", "LETT");
        with("trash-list", list -> ((ListView<?>) list).getSelectionModel().selectAll());
        press("trash-restore");
        see("Restored as a/letter");
        press("trash-empty", "trash-emptyNow");
        rig.until(() -> vault.trash().items().isEmpty());

        assertThat(sandbox.shell("cat Coffer/V/a/letter").out()).isEqualTo("kept\n");
    }

    @Test
    void aFolderIsBackedUp() throws Exception {
        Files.writeString(Files.createDirectory(sandbox.path("plain")).resolve("note"), "kept");
        open();
        press("backup-title");
        fill("backup-folder", "~/plain");
        fill("backup-destination", "~/copy");
        fill("backup-newPassword", TestVault.PASSWORD);
        fill("create-again", TestVault.PASSWORD);
        press("backup-go");
        see("Copied 1 file");

        try (var copy = TestVault.open(sandbox.path("copy"))) {
            assertThat(copy.text("note")).isEqualTo("kept");
        }
    }
}
