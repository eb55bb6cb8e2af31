package app.coffer.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class WindowsWebDavCallsTest {
    @Test
    void aNetResourceIsLaidOutAsWindowsExpects() {
        try (var arena = Arena.ofConfined()) {
            var resource = WindowsNetworkDrives.resource(arena, "V:", "\\\\localhost@1\\x");
            assertThat(resource.byteSize()).isEqualTo(48);
            assertThat(resource.get(JAVA_INT, 4)).isEqualTo(1);
            assertThat(resource.get(ADDRESS, 16).reinterpret(6).getString(0, UTF_16LE))
                    .isEqualTo("V:");
            assertThat(resource.get(ADDRESS, 24).reinterpret(32).getString(0, UTF_16LE))
                    .isEqualTo("\\\\localhost@1\\x");
            assertThat(resource.get(ADDRESS, 40).address()).isZero();
        }
    }

    @Test
    void raisingTheLimitAsksForConsentAndRestartsTheService() {
        var command = WebClientLimits.command().getLast();
        assertThat(command).contains("-Verb RunAs").doesNotContain("\"");
        var script = Base64.getDecoder().decode(command.replaceAll(".*'-EncodedCommand','([^']+)'.*", "$1"));
        assertThat(new String(script, UTF_16LE))
                .contains(
                        "Services\\WebClient\\Parameters /v FileSizeLimitInBytes /t REG_DWORD /d 4294967295 /f",
                        "Restart-Service WebClient");
    }

    @Test
    void aLibraryIsCalledWithTheTypesOfItsArguments() {
        var libc = NativeLibrary.named("libc.so.6");
        try (var arena = Arena.ofConfined()) {
            var text = arena.allocateFrom("abc");
            libc.run("bzero", text.asSlice(2), 1L);
            assertThat(libc.pointer("strchr", text, (int) 'b').address()).isEqualTo(text.address() + 1);
            assertThat(libc.number("strcmp", text, arena.allocateFrom("ab"))).isZero();
        }
    }
}
