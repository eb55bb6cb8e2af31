package app.coffer.fs;

import app.coffer.testing.RunTests;
import app.coffer.testing.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the tests of the file system once more, with fewer seeds, in a JVM in which every vault hides sizes. */
class HiddenSizesSuiteTest {
    private static final List<String> TESTS = List.of(
            "method:app.coffer.fs.ModelTest#theTreeAndTheModelAgree(int)",
            "class:app.coffer.fs.CrashTest",
            "class:app.coffer.fs.PowerCutTest",
            "class:app.coffer.fs.SyncedBytesTest",
            "class:app.coffer.fs.ScatteredWritesTest",
            "class:app.coffer.fs.StreamingTest",
            "class:app.coffer.fs.PastModelTest",
            "class:app.coffer.sync.ThreeMachinesTest",
            "class:app.coffer.sync.HonestHistoriesTest");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox(Duration.ofMinutes(15));

    @Test
    void theFileSystemPassesItsTestsOnAVaultThatHidesSizes() throws Exception {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-DhideSizes=true",
                "-Dseeds=" + Integer.getInteger("seeds", 6),
                "-cp",
                System.getProperty("java.class.path"),
                RunTests.class.getName()));
        command.addAll(TESTS);
        sandbox.run(command).expect(0);
    }
}
