package app.coffer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.testing.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The JVM starts slowly, and says nothing, if an archive is missing or of no use to it. */
class QuickStartTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aCommandAndBothProcessesOfAnUnlockStartFromTheirArchives() throws Exception {
        sandbox.vault("V");

        var sources = sandbox.shell("""
                export _JAVA_OPTIONS="-Xlog:class+load:file=$PWD/classes-%p"
                coffer ls V >&2
                coffer run --via native V drive -- true >&2
                grep -hF ' app.coffer.Main ' classes-*
                """).expect(0).out();

        assertThat(sources.lines()).hasSize(3).allMatch(line -> line.endsWith("source: shared objects file"));
    }
}
