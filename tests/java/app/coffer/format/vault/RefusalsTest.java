package app.coffer.format.vault;

import static app.coffer.testing.Failures.assertRefused;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CipherCombo;
import app.coffer.api.CofferException;
import app.coffer.api.JsonText;
import app.coffer.api.KdfFunction;
import app.coffer.api.Password;
import app.coffer.api.Reason;
import app.coffer.format.Configuration;
import app.coffer.format.Kdf;
import app.coffer.format.Layout;
import app.coffer.format.MasterkeyFile;
import app.coffer.testing.Cryptomator;
import app.coffer.testing.TestVault;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is not a vault that Coffer can open, and the message for each. */
class RefusalsTest {
    @TempDir
    Path temp;

    private Path folder;
    private Path masterkeyFile;
    private Path configuration;

    @BeforeEach
    void create() throws CofferException {
        folder = TestVault.createLocked(temp.resolve("vault"), CipherCombo.SIV_CTRMAC);
        masterkeyFile = folder.resolve(Layout.MASTERKEY_FILE);
        configuration = folder.resolve(Layout.CONFIGURATION_FILE);
    }

    @Test
    void aWrongPassword() {
        assertRefused(Reason.WRONG_PASSWORD, "Wrong password", () -> unlock("another"));
    }

    @Test
    void butNotOneWhoseAccentsAreComposedDifferently() throws Exception {
        folder = temp.resolve("accents");
        newVault().create(folder, Password.of("caf\u00e9"), Kdf.scrypt(KdfFunction.MIN_COST), Configuration.DEFAULT);

        try (var vault = unlock("cafe\u0301")) {
            assertThat(vault.tree().list(vault.tree().root()).items()).isEmpty();
        }
    }

    @Test
    void aFolderThatIsNoVaultOrIsMissing() {
        assertRefused(Reason.NOT_A_VAULT, "is not a vault", () -> LockedVault.read(temp, null));
        assertRefused(Reason.MISSING, "There is no folder", () -> LockedVault.read(temp.resolve("gone"), null));
    }

    @Test
    void aKeyOrConfigurationFileThatIsCutOffAnywhere() throws Exception {
        for (var file : List.of(masterkeyFile, configuration)) {
            var whole = Files.readAllBytes(file);
            for (int length = 0; length < whole.length; length++) {
                Files.write(file, Arrays.copyOf(whole, length));
                var words = file.equals(masterkeyFile) ? "The masterkey file is damaged" : Layout.CONFIGURATION_FILE;
                assertRefused(Reason.NOT_A_VAULT, words, () -> unlock(TestVault.PASSWORD));
            }
            Files.write(file, whole);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 8})
    void anotherVaultsMasterkeyFile(int format) throws Exception {
        var other = TestVault.createLocked(temp.resolve("other"), CipherCombo.SIV_CTRMAC);
        if (format == 7) {
            Cryptomator.downgrade(folder, 7);
            Cryptomator.downgrade(other, 7);
        }
        Files.copy(other.resolve(Layout.MASTERKEY_FILE), masterkeyFile, StandardCopyOption.REPLACE_EXISTING);

        assertRefused(Reason.NOT_A_VAULT, "The password is right, but", () -> unlock(TestVault.PASSWORD));
    }

    @Test
    void aFormatBefore7() throws Exception {
        Cryptomator.downgrade(folder, 6);

        assertRefusedAtOnce("old format 6");
    }

    @Test
    void aFormat8VaultDressedUpAsFormat7() throws Exception {
        Files.delete(configuration);
        assertRefusedAtOnce("vault.cryptomator is missing");

        setInMasterkeyFile("version", 7);
        assertRefused(Reason.NOT_A_VAULT, "its version has been changed", () -> unlock(TestVault.PASSWORD));
    }

    @ParameterizedTest
    @CsvSource({
        "scryptCostParam, 2097152, more memory",
        "scryptCostParam, 4611686018427387904, more memory",
        "scryptBlockSize, 1000000, more memory",
        "scryptCostParam, 1000, impossible",
        "scryptCostParam, -1024, impossible",
        "scryptBlockSize, 0, impossible"
    })
    void absurdScryptParameters(String field, long value, String words) throws Exception {
        setInMasterkeyFile(field, value);

        assertRefusedAtOnce(words);
    }

    @ParameterizedTest
    @CsvSource({
        "kid, hub+https://hub.example/api/vaults/1, Cryptomator Hub",
        "kid, masterkeyfile:../x, not a file in the vault folder",
        "kid, masterkeyfile://host.example/share/key, not a file in the vault folder",
        "kid, masterkeyfile:\\\\host.example\\key, not a file in the vault folder",
        "kid, masterkeyfile:C:key, not a file in the vault folder",
        "kid, masterkeyfile:.., not a file in the vault folder",
        "alg, none, not signed with"
    })
    void aConfigurationHeaderThatCannotBeFollowed(String field, String value, String words) throws Exception {
        setInConfiguration(0, field, value);

        assertRefusedAtOnce(words);
    }

    @Test
    void aNewerFormatOrAnUnknownCipher() throws Exception {
        setInConfiguration(1, "cipherCombo", "SIV_FUTURE");
        assertRefusedAtOnce("SIV_FUTURE");

        setInConfiguration(1, "format", 9);
        assertRefusedAtOnce("format 9");
    }

    @Test
    void aNewerFormatIsNotTakenForDamageWhateverItsOtherClaimsHold() throws Exception {
        setInConfiguration(1, "format", 9);
        setInConfiguration(1, "cipherCombo", List.of("SIV", "GCM"));
        assertRefusedAtOnce("format 9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void butNotAMasterkeyFileWithAByteOrderMarkAndUnknownFields(Charset charset) throws Exception {
        setInMasterkeyFile("unknown", Map.of("a", List.of(1, "}\"", Map.of("version", 7), true)));
        Files.write(masterkeyFile, ("\uFEFF" + Files.readString(masterkeyFile) + "\r\n").getBytes(charset));

        unlock(TestVault.PASSWORD).close();
    }

    @Test
    void aConfigurationThatWasChanged() throws Exception {
        setInConfiguration(1, "cipherCombo", "SIV_GCM");

        assertRefused(Reason.NOT_A_VAULT, "has been changed", () -> unlock(TestVault.PASSWORD));
    }

    @ParameterizedTest
    @ValueSource(ints = {256, 384, 512})
    void butNotOneThatIsPaddedOrSignedWithALongerHash(int bits) throws Exception {
        setInConfiguration(0, "alg", "HS" + bits);
        var signed = Files.readString(configuration).replaceFirst("\\.[^.]*$", "");
        var keys = MasterkeyFile.parse(Files.readAllBytes(masterkeyFile)).unlock(Password.of(TestVault.PASSWORD));
        var signature = Base64.getUrlEncoder().encodeToString(keys.sign(bits, signed.getBytes(US_ASCII)));
        Files.writeString(configuration, signed + "." + signature + "\r\n");

        try (var vault = TestVault.open(folder)) {
            assertThat(vault.names("")).isEmpty();
        }
    }

    @Test
    void creatingAVaultWhereThereAreFilesOrInsideAnother() {
        assertRefused(Reason.FAILED, "is not empty", () -> NewVault.checkPlace(temp));
        assertRefused(Reason.FAILED, "is a vault already", () -> NewVault.checkPlace(folder));
        assertRefused(Reason.FAILED, "lies inside the vault folder", () -> NewVault.checkPlace(folder.resolve("a/b")));
    }

    private static NewVault newVault() {
        return new NewVault(new SecureRandom(), Clock.systemUTC());
    }

    private OpenVault unlock(String password) throws CofferException {
        return LockedVault.read(folder, null).unlock(Password.of(password), new SecureRandom(), Clock.systemUTC());
    }

    /** Before any password is asked for. */
    private void assertRefusedAtOnce(String words) {
        assertRefused(Reason.NOT_A_VAULT, words, () -> LockedVault.read(folder, null));
    }

    private void setInMasterkeyFile(String field, Object value) throws IOException {
        Files.write(masterkeyFile, with(Files.readAllBytes(masterkeyFile), field, value));
    }

    private void setInConfiguration(int part, String field, Object value) throws IOException {
        var parts = Files.readString(configuration).split("\\.", -1);
        parts[part] = Base64.getUrlEncoder()
                .encodeToString(with(Base64.getUrlDecoder().decode(parts[part]), field, value));
        Files.writeString(configuration, String.join(".", parts));
    }

    private static byte[] with(byte[] json, String field, Object value) throws IOException {
        var fields = new LinkedHashMap<Object, Object>((Map<?, ?>) JsonText.read(json, Map.class));
        fields.put(field, value);
        return JsonText.write(fields);
    }
}
