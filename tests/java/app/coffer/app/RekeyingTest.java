package app.coffer.app;

import static app.coffer.testing.Failures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.control.RuntimeFolder;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.format.Kdf;
import app.coffer.format.KdfChoice;
import app.coffer.storage.Change;
import app.coffer.storage.Xattrs;
import app.coffer.tasks.JobEvent;
import app.coffer.testing.Cryptomator;
import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import app.coffer.vault.LockedVault;
import app.coffer.vault.NewVault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RekeyingTest {
    private static final Password RIGHT = Password.of(TestVault.PASSWORD);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final SecureRandom random = new SecureRandom();
    private Keys keys;
    private Path vault;

    @BeforeEach
    void open() throws Exception {
        var environment = sandbox.environment();
        var clock = Clock.systemUTC();
        var vaults = new Vaults(
                new SettingsStore(environment.settingsFolder(), clock, _ -> {}), new NewVault(random, clock));
        keys = new Keys(environment, RuntimeFolder.of(environment), vaults, random, clock);
        vault = sandbox.vault("place/V");
    }

    private void rekey(Path target, JobEvent.Listener listener) throws CofferException {
        keys.rekey(vault, null, RIGHT, target, new NewSecret(RIGHT, null, null), null, false, listener);
    }

    private void rekey(Path from, Path to, CipherCombo cipher, Kdf.Function function) throws CofferException {
        keys.rekey(
                from, null, RIGHT, to, new NewSecret(RIGHT, null, KdfChoice.of(function, 10)), cipher, false, _ -> {});
    }

    @Test
    void aRekeyChangesOrKeepsTheCipherResumesOnlyAlikeAndLeadsBackToCryptomator() throws Exception {
        try (var old = TestVault.open(vault)) {
            old.write("file", Trees.bytes(70_000));
        }
        var cascade = sandbox.path("cascade");
        rekey(vault, cascade, CipherCombo.SIV_GCM_SERPENT, Kdf.Function.ARGON2ID);
        var before = Trees.describeExactly(cascade);
        assertRefused(Reason.FAILED, "begun with AES and Serpent", () -> rekey(vault, cascade, null, null));
        assertRefused(
                Reason.FAILED,
                "begun with Argon2id",
                () -> rekey(vault, cascade, CipherCombo.SIV_GCM_SERPENT, Kdf.Function.SCRYPT));
        assertThat(Trees.describeExactly(cascade)).isEqualTo(before);
        rekey(vault, cascade, CipherCombo.SIV_GCM_SERPENT, Kdf.Function.ARGON2ID);

        var kept = sandbox.path("kept");
        rekey(cascade, kept, null, null);
        assertThat(LockedVault.claimedCipher(kept)).isEqualTo(CipherCombo.SIV_GCM_SERPENT);
        assertThat(LockedVault.read(kept, null).check(RIGHT).function()).isEqualTo(Kdf.Function.ARGON2ID);

        var back = sandbox.path("back");
        rekey(kept, back, CipherCombo.SIV_GCM, Kdf.Function.SCRYPT);
        assertThat(LockedVault.isCofferOnly(back)).isFalse();
        assertThat(Cryptomator.describe(back)).containsOnly(Map.entry("file", Trees.file(Trees.bytes(70_000))));
    }

    @Test
    void aRekeyThatAFullDiskStoppedResumesAndMendsWhatWasDamagedMeanwhile() throws Exception {
        SortedMap<String, String> contents;
        try (var old = TestVault.open(vault)) {
            old.mkdir("folder");
            old.link("folder/link", "../1");
            for (int i = 0; i < 5; i++) {
                old.write(String.valueOf(i), Trees.bytes(300_000 + i));
            }
            old.tree().xattrs(old.node("4")).set("user.tag", new byte[] {4}, Xattrs.Precondition.NONE);
            old.tree().change(old.node("4"), Change.ofMode(0444));
            old.tree().xattrs(old.node("folder")).set("user.tag", new byte[] {5}, Xattrs.Precondition.NONE);
            contents = old.describe();
        }
        var untouched = Trees.describeExactly(vault);
        var target = sandbox.smallDisk("disk", "1m").resolve("new");
        assertRefused(Reason.FAILED, "it goes on", () -> rekey(target, _ -> {}));
        sandbox.shell("mount -o remount,size=4m disk").expect(0);
        try (var half = TestVault.open(target)) {
            var file = half.storedFiles().getFirst();
            var time = Files.getLastModifiedTime(file);
            Trees.flipBit(file, 1000);
            Files.setLastModifiedTime(file, time);
        }

        var last = new AtomicReference<JobEvent>();
        rekey(target, last::set);
        assertThat(((JobEvent.Progress) last.get()).unchanged()).isEqualTo(2);
        try (var whole = TestVault.open(target)) {
            assertThat(whole.tree().xattrs(whole.node("4")).get("user.tag")).containsExactly(4);
            assertThat(whole.attributes("4").mode()).isEqualTo(0444);
            assertThat(whole.tree().xattrs(whole.node("folder")).get("user.tag"))
                    .containsExactly(5);
        }
        assertThat(Cryptomator.describe(target)).isEqualTo(contents);
        assertThat(Trees.describeExactly(vault)).isEqualTo(untouched);
        assertRefused(
                Reason.WRONG_PASSWORD,
                "another vault",
                () -> keys.readRecoveryKey(
                        target, keys.ring(vault, null).recoveryKey(RIGHT), null, sandbox.environment()));
    }

    @Test
    void aRekeyNeitherOverwritesNewerWorkNorTakesACopyForANewVault() throws Exception {
        try (var old = TestVault.open(vault)) {
            old.write("note", "old");
            old.tree().change(old.node("note"), Change.ofTimes(null, Instant.EPOCH));
        }
        var target = sandbox.path("new");
        rekey(target, _ -> {});
        try (var used = TestVault.open(target)) {
            used.write("note", "newer");
        }
        assertRefused(Reason.FAILED, "not from the old one", () -> rekey(target, _ -> {}));
        assertRefused(Reason.FAILED, "same keys", () -> rekey(Trees.copy(vault, sandbox.path("copy")), _ -> {}));
        assertRefused(Reason.FAILED, "is a vault already", () -> rekey(vault, _ -> {}));
    }
}
