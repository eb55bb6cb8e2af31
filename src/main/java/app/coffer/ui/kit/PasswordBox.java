package app.coffer.ui.kit;

import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.StringProperty;
import javafx.geometry.Pos;
import javafx.scene.control.PasswordField;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A password field with a button that reveals it, and a warning about Caps Lock. */
public final class PasswordBox extends VBox {
    private final PasswordField hidden = SteadyCaretSkin.on(new PasswordField());
    private final BooleanProperty revealed = new SimpleBooleanProperty();
    private final BooleanProperty capsLock = new SimpleBooleanProperty();

    public PasswordBox(String key, StringProperty text, Runnable onEnter) {
        super(6);
        var plain = SteadyCaretSkin.on(new TextField());
        Controls.named(hidden, key);
        plain.setAccessibleText(Words.of(key));
        for (var field : List.of(hidden, plain)) {
            Controls.safeFocus(field).textProperty().bindBidirectional(text);
            field.setOnAction(_ -> onEnter.run());
        }
        var reveal = Controls.iconButton("password.reveal", Feather.EYE, () -> toggle(plain));
        reveal.graphicProperty().bind(revealed.map(on -> new FontIcon(on ? Feather.EYE_OFF : Feather.EYE)));
        // Tab goes from password to password; the keyboard has a shortcut in its place.
        reveal.setFocusTraversable(false);
        addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (event.isShortcutDown() && event.getCode() == KeyCode.R) {
                toggle(plain);
            }
        });
        var fields = new StackPane(Controls.shownIf(revealed.not(), hidden), Controls.shownIf(revealed, plain), reveal);
        fields.setAlignment(Pos.CENTER_RIGHT);
        getStyleClass().add("password-box");
        getChildren()
                .addAll(
                        fields,
                        Controls.shownIf(capsLock, Controls.text(Words.of("password.caps"), Styles.WARNING, "hint")));
        addEventFilter(KeyEvent.KEY_RELEASED, _ -> checkCapsLock());
        focusWithinProperty().subscribe(this::checkCapsLock);
        sceneProperty().subscribe(() -> revealed.set(false));
    }

    public PasswordField field() {
        return hidden;
    }

    private void toggle(TextField plain) {
        revealed.set(!revealed.get());
        var shown = revealed.get() ? plain : hidden;
        shown.requestFocus();
        shown.end();
    }

    private void checkCapsLock() {
        capsLock.set(isFocusWithin() && Platform.isKeyLocked(KeyCode.CAPS).orElse(false));
    }
}
