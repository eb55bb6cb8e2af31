/**
 * The window: words and pixels over {@code app}. Each screen has a folder, with a model that holds its state and needs
 * no display, and a view that only binds to it.
 *
 * <p>Models live on the JavaFX thread, and leave all that can block to an {@link app.coffer.ui.kit.Attempt}. Start at
 * {@link app.coffer.ui.shell.WindowModel}.
 */
@NullMarked
package app.coffer.ui;

import org.jspecify.annotations.NullMarked;
