package app.coffer.app;

import static app.coffer.testing.Failures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.control.RuntimeFolder;
import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.crypto.RecoveryKey;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.testing.Sandbox;
import app.coffer.testing.TestVault;
import app.coffer.testing.Trees;
import app.coffer.vault.LockedVault;
import app.coffer.vault.NewVault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class KeysTest {
    private static final Password RIGHT = Password.of(TestVault.PASSWORD);

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final SecureRandom random = new SecureRandom();
    private Instant now = Instant.EPOCH;
    private Keys keys;
    private Path vault;

    @BeforeEach
    void open() throws Exception {
        var environment = sandbox.environment();
        var clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
        var vaults = new Vaults(
                new SettingsStore(environment.settingsFolder(), clock, _ -> {}), new NewVault(random, clock));
        keys = new Keys(environment, RuntimeFolder.of(environment), vaults, random, clock);
        vault = sandbox.vault("place/V");
    }

    private void type(String password) throws CofferException {
        now = now.plusSeconds(60);
        keys.guesses()
                .attempt(vault, _ -> {}, () -> LockedVault.read(vault, null).check(Password.of(password)));
    }

    private void typeWrong(int times) {
        for (int i = 0; i < times; i++) {
            assertRefused(Reason.WRONG_PASSWORD, "Wrong password", () -> type("wrong"));
        }
    }

    private void arm() throws CofferException {
        keys.armSelfDestruct(vault, RecoveryKey.parse(keys.ring(vault, null).recoveryKey(RIGHT)));
    }

    @Test
    void theDelayGrowsToAMinuteAndARightPasswordEndsIt() throws Exception {
        var delays = new ArrayList<Long>();
        for (int i = 0; i < 11; i++) {
            typeWrong(1);
            delays.add(keys.guesses().delay(vault).toSeconds());
        }
        assertThat(delays).containsExactly(0L, 0L, 1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L, 60L);
        now = now.minusSeconds(100_000);
        assertThat(keys.guesses().delay(vault)).hasSeconds(60);
        now = now.plusSeconds(100_000);
        type(TestVault.PASSWORD);
        assertThat(keys.guesses().delay(vault)).isZero();
    }

    @Test
    void aGuessThatADaemonJudgesCountsUntilItProvesRight() throws Exception {
        typeWrong(2);
        var meanwhile = new ArrayList<Duration>();
        Guesses.Guess<Boolean> noDoor = () -> {
            meanwhile.add(keys.guesses().delay(vault));
            now = now.plusSeconds(5);
            throw new CofferException(Reason.NO_DOOR, "No door.");
        };
        var locked = LockedVault.read(vault, null);

        assertRefused(
                Reason.WRONG_PASSWORD,
                "Wrong password",
                () -> keys.guesses()
                        .attemptElsewhere(vault, _ -> {}, noDoor, () -> locked.check(Password.of("wrong"))));
        assertThat(keys.guesses().delay(vault)).hasSeconds(1);
        now = now.plusSeconds(60);
        assertRefused(
                Reason.NO_DOOR,
                "No door",
                () -> keys.guesses().attemptElsewhere(vault, _ -> {}, noDoor, () -> locked.check(RIGHT)));

        assertThat(meanwhile).containsExactly(Duration.ofSeconds(1), Duration.ofSeconds(2));
        typeWrong(2);
        assertThat(keys.guesses().delay(vault)).isZero();
    }

    @Test
    void onlyTenInARowSinceItWasArmedDestroyTheKeys() throws Exception {
        typeWrong(9);
        arm();
        typeWrong(9);
        type(TestVault.PASSWORD);
        typeWrong(8);
        assertRefused(Reason.WRONG_PASSWORD, "After 1 more", () -> type("wrong"));
        assertRefused(Reason.WRONG_PASSWORD, "have been destroyed", () -> type("wrong"));
        assertThat(keys.ring(vault, null).list()).isEmpty();
    }

    @Test
    void nothingIsDestroyedInAFolderThatHasComeToBeSynced() throws Exception {
        arm();
        Files.createDirectory(sandbox.path("place/.stfolder"));
        typeWrong(11);
        type(TestVault.PASSWORD);
        assertRefused(Reason.FAILED, "synced by Syncthing", this::arm);
    }

    @Test
    void nothingIsDestroyedInAVaultWhoseRecoveryKeyWasNotTheOneConfirmed() throws Exception {
        arm();
        Files.move(vault, sandbox.path("away"));
        sandbox.vault("place/V");
        typeWrong(11);
        type(TestVault.PASSWORD);
        assertRefused(
                Reason.WRONG_PASSWORD, "another vault", () -> keys.armSelfDestruct(vault, MasterKeys.generate(random)));
    }

    @Test
    void aChangeOnADiskThatIsReallyFullChangesNothing() throws Exception {
        var full = Trees.copy(vault, sandbox.smallDisk("disk", "256k").resolve("V"));
        sandbox.shell("cat /dev/zero >disk/filler").expect(1);
        var before = Trees.describe(full);
        assertRefused(
                Reason.FAILED,
                "space",
                () -> keys.change(full, null, RIGHT, new NewSecret(Password.of("new"), null, null)));
        assertThat(Trees.describe(full)).isEqualTo(before);
    }
}
