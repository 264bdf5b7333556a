// drop-files WINDOW URI...: drags files onto an X window as a file manager does, by the XDND
// protocol. It ends when the window has taken them.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include <X11/Xlib.h>

int main(int count, char** arguments) {
  Display* const display = XOpenDisplay(nullptr);
  if (display == nullptr || count < 3) return 2;
  const Window target = std::strtoul(arguments[1], nullptr, 10);
  std::string list;
  for (int i = 2; i < count; ++i) list += std::string(arguments[i]) + "\r\n";

  const Window source =
      XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const auto send = [&](const char* message, std::array<unsigned long, 4> words) {
    XEvent event{};
    event.xclient = {
        .type = ClientMessage, .window = target, .message_type = atom(message), .format = 32};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::copy(words.begin(), words.end(), &event.xclient.data.l[1]);
    XSendEvent(display, target, False, NoEventMask, &event);
  };

  constexpr unsigned long version = 5;
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  send("XdndEnter", {version << 24, atom("text/uri-list")});
  send("XdndPosition", {0, 100 << 16 | 100, CurrentTime, atom("XdndActionCopy")});
  for (XEvent event; XNextEvent(display, &event) == 0;) {
    if (event.type == SelectionRequest) {
      const XSelectionRequestEvent asked = event.xselectionrequest;
      XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                      reinterpret_cast<const unsigned char*>(list.data()),
                      static_cast<int>(list.size()));
      event.xselection = {.type = SelectionNotify,
                          .requestor = asked.requestor,
                          .selection = asked.selection,
                          .target = asked.target,
                          .property = asked.property,
                          .time = asked.time};
      XSendEvent(display, asked.requestor, False, NoEventMask, &event);
    } else if (event.type == ClientMessage) {
      if ((event.xclient.data.l[1] & 1) == 0 && event.xclient.message_type == atom("XdndStatus"))
        return 1;
      if (event.xclient.message_type == atom("XdndFinished")) return 0;
      send("XdndDrop", {0, CurrentTime});
    }
  }
  return 1;
}
