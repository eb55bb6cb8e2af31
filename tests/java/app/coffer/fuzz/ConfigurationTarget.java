package app.coffer.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.api.CofferException;
import app.coffer.crypto.MasterKeys;
import app.coffer.format.Configuration;
import app.coffer.format.ConfigurationFile;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An input is a whole file, and also a header and claims, split by a line end, that are then properly signed. */
final class ConfigurationTarget implements Target {
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    private final MasterKeys keys = Target.keys();

    @Override
    public List<byte[]> seeds() {
        var file = ConfigurationFile.write(Configuration.DEFAULT, keys, Target.repeatable());
        var parts = Stream.of(new String(file, US_ASCII).split("\\.", -1))
                .limit(2)
                .map(part -> new String(Base64.getUrlDecoder().decode(part), UTF_8));
        return List.of(file, parts.collect(Collectors.joining("\n")).getBytes(UTF_8));
    }

    @Override
    public void run(byte[] input) {
        read(input);
        var signed = Stream.of(new String(input, ISO_8859_1).split("\n", 2))
                .map(part -> BASE64.encodeToString(part.getBytes(ISO_8859_1)))
                .collect(Collectors.joining("."));
        read((signed + "." + BASE64.encodeToString(keys.sign(256, signed.getBytes(US_ASCII)))).getBytes(US_ASCII));
    }

    private void read(byte[] bytes) {
        try {
            var file = ConfigurationFile.parse(bytes);
            assertThat(file.masterkeyName()).doesNotContain("/", "\\", "\0").isNotIn("", ".", "..");
            assertThat(file.verify(keys).shorteningThreshold()).isPositive();
        } catch (CofferException _) {
            // Refused.
        }
    }
}
