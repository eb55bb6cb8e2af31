package app.coffer.ui;

import static app.coffer.app.VaultState.Condition.UNLOCKED;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackupWindowTest {
    @RegisterExtension
    @Order(1)
    final Sandbox sandbox = new Sandbox();

    @RegisterExtension
    @Order(2)
    final Screen screen = new Screen(sandbox);

    private void backUpForTheFirstTime(String folder) {
        screen.press("backup-title");
        screen.fill("backup-folder", folder);
        screen.fill("backup-destination", "~/copy");
        screen.fill("backup-excludes", "*.iso,tmp/");
        screen.fill("backup-newPassword", TestVault.PASSWORD);
        screen.fill("create-again", TestVault.PASSWORD);
        screen.enterOn("create-again");
        screen.see("Copied 1 file");
    }

    @Test
    void theNextStartNeedsOnlyThePasswordAndAnotherFolderInheritsNoChoice() throws Exception {
        sandbox.shell("mkdir plain; echo -n kept >plain/note; touch plain/disc.iso")
                .expect(0);
        screen.open();
        backUpForTheFirstTime("~/plain");
        screen.awaitFocus("backup-password");

        screen.open();
        screen.press("backup-title");
        screen.awaitFocus("backup-password");
        screen.awaitText("backup-excludes", "*.iso, tmp/");
        screen.fill("backup-password", TestVault.PASSWORD);
        screen.key(KeyCode.ENTER, false);
        screen.see("1 unchanged");
        try (var copy = TestVault.open(sandbox.path("copy"))) {
            assertThat(copy.text("note")).isEqualTo("kept");
        }

        screen.fill("backup-folder", "~/other");
        screen.awaitText("backup-destination", "");
        screen.fill("backup-folder", "plain/");
        screen.awaitText("backup-destination", "~/copy");
    }

    @Test
    void aFolderOnAVaultsDriveIsNotWrittenIntoTheSettings() throws Exception {
        sandbox.vault("V");
        sandbox.shell("coffer unlock V; mkdir Coffer/V/secret; touch Coffer/V/secret/note")
                .expect(0);
        screen.open().vault("V", UNLOCKED);
        backUpForTheFirstTime("~/Coffer/V/secret");

        sandbox.shell("grep -r secret settings").expect(1);
    }
}
