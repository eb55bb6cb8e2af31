package app.coffer.ui;

import static org.assertj.core.api.Assertions.assertThat;

import app.coffer.testing.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Has the window's workers start as they do for a user: from the launcher's build, with its options and its cache. From
 * the tests' class path each takes twice as long. That is still the way while the build is older than the sources.
 */
final class BuiltWorkers {
    private static final String PROPERTY = "coffer.worker";

    private BuiltWorkers() {}

    static void use(Sandbox sandbox) {
        var current = Path.of("target/app/current").toAbsolutePath();
        try (var sources = Files.walk(Path.of("src"))) {
            long built = current.toFile().lastModified();
            if (sources.allMatch(source -> source.toFile().lastModified() < built)) {
                var app = current.resolveSibling(Files.readString(current).strip());
                var script = Files.writeString(sandbox.path(".worker"), """
            #!/bin/bash
            app='%s'
            source '%s'
            find_jars
            exec '%s/bin/java' "@$app/jvm.options" "-XX:AOTCache=$app/daemon.aot" "-Dcoffer.jvm.options=$app/jvm.options" \\
              -cp "$class_path" app.coffer.Main "$@"
            """.formatted(
                                app, Path.of("dist/launch.sh").toAbsolutePath(), System.getProperty("java.home")));
                assertThat(script.toFile().setExecutable(true)).isTrue();
                System.setProperty(PROPERTY, script.toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void stopUsing() {
        System.clearProperty(PROPERTY);
    }
}
