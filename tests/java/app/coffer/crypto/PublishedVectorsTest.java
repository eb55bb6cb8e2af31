package app.coffer.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import app.coffer.api.Password;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PublishedVectorsTest {
    @Test
    void aesSivGivesTheDeterministicExampleOfRfc5297() throws Exception {
        var sivs = bothSivs(hex("fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0"), hex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff"));
        var associated = hex("101112131415161718191a1b1c1d1e1f2021222324252627");
        var cleartext = hex("112233445566778899aabbccddee");
        var sealed = hex("85632d07c6e8f37f950acd320a2ecc93 40c02b9690c4dc04daef7f6afe5c");

        for (var siv : sivs) {
            assertThat(siv.seal(cleartext, associated)).isEqualTo(sealed);
            assertThat(siv.open(sealed, associated)).isEqualTo(cleartext);
        }
    }

    @Test
    void aesSivGivesTheNonceBasedExampleOfRfc5297() throws Exception {
        var sivs = bothSivs(hex("7f7e7d7c7b7a79787776757473727170"), hex("404142434445464748494a4b4c4d4e4f"));
        byte[][] associated = {
            hex("00112233445566778899aabbccddeeff deaddadadeaddadaffeeddccbbaa9988 7766554433221100"),
            hex("102030405060708090a0"),
            hex("09f911029d74e35bd84156c5635688c0")
        };
        var cleartext = "this is some plaintext to encrypt using SIV-AES".getBytes(US_ASCII);
        var sealed = hex("7bdb6e3b432667eb06f4d14bff2fbd0f cb900f2fddbe404326601965c889bf17"
                + "dba77ceb094fa663b7a3f748ba8af829 ea64ad544a272e9c485b62a3fd5c0d");

        for (var siv : sivs) {
            assertThat(siv.seal(cleartext, associated)).isEqualTo(sealed);
            assertThat(siv.open(sealed, associated)).isEqualTo(cleartext);
        }
    }

    private static List<AesSiv> bothSivs(byte[] macKey, byte[] counterKey) {
        var openSsl = OpenSslSivCiphers.Functions.find(macKey.length);
        return List.of(
                new AesSiv(() -> new JavaSivCiphers(macKey, counterKey)),
                new AesSiv(() -> new OpenSslSivCiphers(openSsl, macKey, counterKey)));
    }

    @Test
    void aesSivTellsNoAssociatedDataFromOneEmptyItem() {
        var siv = new AesSiv(MasterKeys.generate(new SecureRandom()));

        assertThatThrownBy(() -> siv.open(siv.seal(new byte[3]), new byte[0]))
                .isInstanceOf(NotAuthenticException.class);
    }

    @Test
    void keyWrapGivesSection46OfRfc3394() throws Exception {
        var key = new WrappingKey(hex("000102030405060708090a0b0c0d0e0f 101112131415161718191a1b1c1d1e1f"));
        var secret = hex("00112233445566778899aabbccddeeff 000102030405060708090a0b0c0d0e0f");
        var wrapped = hex("28c9f404c4b810f4cbccb35cfb87f826 3f5786e2d80ed326cbc7f0e71a99f43b fb988b9b7a02dd21");

        assertThat(key.wrap(secret)).isEqualTo(wrapped);
        assertThat(key.unwrap(wrapped)).isEqualTo(secret);
    }

    /** The vectors that have p = 1, as the format does. A 32-byte key is the start of the RFC's 64 bytes. */
    @ParameterizedTest
    @CsvSource({
        "'', '', 16, 1, 77d6576238657b203b19ca42c18a0497f16b4844e3074ae8dfdffa3fede21442",
        "pleaseletmein, SodiumChloride, 16384, 8, 7023bdcb3afd7348461c06cd81fd38ebfda8fbba904f8e3ea9b543f6545da1f2"
    })
    void scryptGivesSection12OfRfc7914(String password, String salt, int cost, int blockSize, String expected) {
        var key = WrappingKey.scrypt(Password.of(password), salt.getBytes(US_ASCII), cost, blockSize);

        assertThat(key.bytes()).isEqualTo(hex(expected));
    }

    @Test
    void argon2idGivesSection53OfRfc9106() {
        var parameters = WrappingKey.argon2idParameters(hex("02".repeat(16)), 32, 3, 4)
                .withSecret(hex("03".repeat(8)))
                .withAdditional(hex("04".repeat(12)));

        assertThat(WrappingKey.argon2id(Password.ofRevealed(hex("01".repeat(32))), parameters)
                        .bytes())
                .isEqualTo(hex("0d640df58d78766c08c037a34a8b53c9 d01ef0452d75b65eb52520e96b01e659"));
    }

    @Test
    void hkdfGivesCase3OfRfc5869() {
        assertThat(Hmacs.derive("", hex("0b".repeat(22)), new byte[0], 42))
                .isEqualTo(
                        hex("8da4e775a563c18f715f802a063c5a31 b8a11f5c5ee1879ec3454e5f3c738d2d 9d201395faa4b61a96c8"));
    }

    @Test
    void chaCha20Poly1305GivesSection282OfRfc8439() throws Exception {
        assertSeals(
                new ChaChaSealer(),
                OpenSslSealer.CHACHA20_POLY1305,
                hex("808182838485868788898a8b8c8d8e8f 909192939495969798999a9b9c9d9e9f"),
                hex("50515253c0c1c2c3c4c5c6c7"),
                ("Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
                                + "sunscreen would be it.")
                        .getBytes(US_ASCII),
                hex("070000004041424344454647"
                        + "d31a8d34648e60db7b86afbc53ef7ec2 a4aded51296e08fea9e2b5a736ee62d6"
                        + "3dbea45e8ca9671282fafb69da92728b 1a71de0a9e060b2905d6a5b67ecd3b36"
                        + "92ddbd7f2d778b8c9803aee328091b58 fab324e4fad675945585808b4831d7bc"
                        + "3ff4def08e4b7a9de576d26586cec64b 6116 1ae10b594f09e26a7e902ecbd0600691"));
    }

    @Test
    void aesGcmGivesCase16OfMcGrewAndViega() throws Exception {
        assertSeals(
                new GcmSealer(),
                OpenSslSealer.AES_GCM,
                hex("feffe9928665731c6d6a8f9467308308".repeat(2)),
                hex("feedfacedeadbeeffeedfacedeadbeef abaddad2"),
                hex("d9313225f88406e5a55909c5aff5269a 86a7a9531534f7da2e4c303d8a318a72"
                        + "1c3c0c95956809532fcf0e2449a6b525 b16aedf5aa0de657ba637b39"),
                hex(
                        "cafebabefacedbaddecaf888"
                                + "522dc1f099567d07f47f37a32a84427d 643a8cdcbfe5c0c97598a2bd2555d1aa"
                                + "8cb08e48590dbb3da7b08b1056828838 c5f61e6393ba7a0abcc9f662 76fc6ece0f4e1768cddf8853bb2d551b"));
    }

    /** Set 1, vector 0, for 256 bits. It tells Serpent from the variant with its bytes reversed. */
    @Test
    void serpentGivesNessiesVector() {
        assertThat(zeroBlockUnder(Ciphers.serpent(), "80" + "00".repeat(31)))
                .isEqualTo(hex("a223aa1288463c0e2be38ebd825616c0"));
    }

    @Test
    void twofishGivesItsAuthorsVector() {
        assertThat(zeroBlockUnder(
                        Ciphers.twofish(), "0123456789abcdeffedcba9876543210 00112233445566778899aabbccddeeff"))
                .isEqualTo(hex("37527be0052334b89f0cfccae87cfa20"));
    }

    /** With a nonce of zeros, the first counter block is all zeros. */
    private static byte[] zeroBlockUnder(CounterLayer layer, String key) {
        var block = new byte[16];
        layer.takeOverKey(hex(key));
        layer.apply(new byte[12], block, 0, block.length);
        return block;
    }

    private static void assertSeals(
            Sealer jdk, OpenSsl.Algorithm openSsl, byte[] key, byte[] associated, byte[] cleartext, byte[] expected)
            throws Exception {
        assertSeals(jdk, key, associated, cleartext, expected);
        assertSeals(new OpenSslSealer(openSsl), key, associated, cleartext, expected);
    }

    /** It opens twice running, as reading a chunk again does. */
    private static void assertSeals(Sealer sealer, byte[] key, byte[] associated, byte[] cleartext, byte[] expected)
            throws Exception {
        var sealed = Arrays.copyOf(Arrays.copyOf(expected, 12), expected.length);
        sealer.seal(Primitives.aesKey(key), associated, cleartext, 0, cleartext.length, sealed, 0);
        assertThat(sealed).isEqualTo(expected);
        for (int time = 0; time < 2; time++) {
            var opened = new byte[cleartext.length];
            sealer.open(Primitives.aesKey(key), associated, sealed, 0, sealed.length, opened, 0);
            assertThat(opened).isEqualTo(cleartext);
        }
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }
}
