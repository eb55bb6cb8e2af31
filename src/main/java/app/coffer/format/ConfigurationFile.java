package app.coffer.format;

import static app.coffer.format.StoredJson.required;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import app.coffer.api.CofferException;
import app.coffer.api.JsonText;
import app.coffer.api.Reason;
import app.coffer.crypto.MasterKeys;
import io.avaje.jsonb.Json;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code vault.cryptomator}: a JWT signed under the master keys. It is read here rather than by a JWT library because
 * only three HMACs may be accepted, some writers pad its parts, and a library would add to every command's start.
 */
public final class ConfigurationFile {
    public static final int MAX_BYTES = 64 * 1024;
    public static final int FORMAT = 8;

    private static final String MASTERKEY_SCHEME = "masterkeyfile:";
    private static final Pattern PLAIN_FILE_NAME = Pattern.compile("[\\w-][\\w. -]{0,254}");
    private static final Map<String, Integer> HASH_BITS = Map.of("HS256", 256, "HS384", 384, "HS512", 512);

    /** A shortened name is 32 characters long, so a threshold below that could not be met. */
    public static final int LOWEST_THRESHOLD = 32;

    private final String signedText;
    private final byte[] signature;
    private final int hashBits;
    private final String masterkeyName;
    private final Configuration configuration;

    @Json
    public record Header(
            @Nullable String kid,
            @Nullable String alg,
            @Nullable String typ) {}

    @Json
    public record Claims(
            @Nullable String jti,
            long format,
            @Nullable String cipherCombo,
            @Nullable Long shorteningThreshold) {}

    /** It is read by itself, since another format may give the other claims other types. */
    @Json
    public record Format(@Nullable Long format) {}

    private ConfigurationFile(String[] parts) throws IOException, CofferException {
        if (parts.length != 3) {
            throw new IOException("it is cut off, or not a signed token");
        }
        var header = JsonText.read(decode(parts[0]), Header.class);
        masterkeyName = masterkeyName(required(header.kid, "kid"));
        var named = HASH_BITS.get(required(header.alg, "alg"));
        if (named == null) {
            throw new IOException("it is not signed with HS256, HS384 or HS512");
        }
        hashBits = named;
        signedText = parts[0] + "." + parts[1];
        signature = decode(parts[2]);
        configuration = configuration(decode(parts[1]));
    }

    /** Refuses at once what no password would make readable. Nothing in it is trusted until {@link #verify}. */
    public static ConfigurationFile parse(byte[] bytes) throws CofferException {
        try {
            return new ConfigurationFile(parts(bytes));
        } catch (IOException e) {
            throw Reason.NOT_A_VAULT.because("configuration.damaged", e);
        }
    }

    /** Null if it is damaged. One that is sound, but not for this Coffer, is still refused. */
    public static @Nullable ConfigurationFile parseUnlessDamaged(byte[] bytes) throws CofferException {
        try {
            return new ConfigurationFile(parts(bytes));
        } catch (IOException _) {
            return null;
        }
    }

    private static String[] parts(byte[] bytes) {
        return new String(bytes, UTF_8).replace("\uFEFF", "").strip().split("\\.", -1);
    }

    /** The bytes of a new vault's configuration file. */
    public static byte[] write(Configuration configuration, MasterKeys keys, RandomGenerator random) {
        var header = new Header(MASTERKEY_SCHEME + Layout.MASTERKEY_FILE, "HS256", "JWT");
        var claims = new Claims(DirectoryId.randomUuid(random), FORMAT, configuration.comboName(), (long)
                configuration.shorteningThreshold());
        var signed = encode(JsonText.write(header)) + "." + encode(JsonText.write(claims));
        return (signed + "." + encode(keys.sign(256, signed.getBytes(US_ASCII)))).getBytes(US_ASCII);
    }

    /** A plain name in the vault folder. */
    public String masterkeyName() {
        return masterkeyName;
    }

    /** Not verified, so it is only for showing. */
    public Configuration claimed() {
        return configuration;
    }

    public boolean isSignedBy(MasterKeys keys) {
        return MessageDigest.isEqual(signature, keys.sign(hashBits, signedText.getBytes(US_ASCII)));
    }

    public Configuration verify(MasterKeys keys) throws CofferException {
        if (!isSignedBy(keys)) {
            throw Reason.NOT_A_VAULT.because("configuration.notSigned");
        }
        return configuration;
    }

    /** For a vault whose format is below 7. */
    public static CofferException tooOld(long format) {
        return Reason.NOT_A_VAULT.because("format.old", format);
    }

    private static String masterkeyName(String keyId) throws CofferException {
        if (keyId.startsWith("hub+")) {
            throw Reason.NOT_A_VAULT.because("format.hub");
        }
        var name = keyId.startsWith(MASTERKEY_SCHEME) ? keyId.substring(MASTERKEY_SCHEME.length()) : "";
        if (!PLAIN_FILE_NAME.matcher(name).matches()) {
            throw Reason.NOT_A_VAULT.because("configuration.foreignKey");
        }
        return name;
    }

    private static Configuration configuration(byte[] json) throws IOException, CofferException {
        long format = required(JsonText.read(json, Format.class).format, "format");
        if (format < FORMAT) {
            throw tooOld(format);
        }
        if (format > FORMAT) {
            throw Reason.NOT_A_VAULT.because("format.newer", format);
        }
        var claims = JsonText.read(json, Claims.class);
        long threshold =
                requireNonNullElse(claims.shorteningThreshold, (long) Configuration.DEFAULT.shorteningThreshold());
        if (threshold < LOWEST_THRESHOLD || threshold > Integer.MAX_VALUE) {
            throw new IOException("its shortening threshold is impossible");
        }
        var cipher = required(claims.cipherCombo, "cipherCombo");
        for (var known : Configuration.all()) {
            if (known.comboName().equals(cipher)) {
                return known.withThreshold((int) threshold);
            }
        }
        throw Reason.NOT_A_VAULT.because("format.unknownCipher", cipher.substring(0, Math.min(cipher.length(), 64)));
    }

    private static byte[] decode(String part) throws IOException {
        try {
            return Base64.getUrlDecoder().decode(part.replace('+', '-').replace('/', '_'));
        } catch (IllegalArgumentException _) {
            throw new IOException("it is cut off, or not Base64");
        }
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
