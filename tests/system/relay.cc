#include "system/relay.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <list>
#include <system_error>
#include <vector>

namespace belfry::test {
namespace {

sockaddr_in Loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int PortOf(const std::string& address) { return std::stoi(address.substr(address.find(':') + 1)); }

int NewSocket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

// Passes on what has come, or drops it. Returns whether both sockets are still open.
bool Pass(int from, int to, bool drop) {
  std::array<char, 65'536> bytes;
  const ssize_t count = recv(from, bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (count <= 0) return count < 0 && errno == EAGAIN;
  return drop || send(to, bytes.data(), count, MSG_NOSIGNAL) == count;
}

// A client's connection, and ours to the target.
struct Pair {
  Pair(int listener, int target_port) : client(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)) {
    const sockaddr_in to = Loopback(target_port);
    connected = connect(target, reinterpret_cast<const sockaddr*>(&to), sizeof to) == 0;
    // Otherwise a small write may wait 40 ms for the last to be acknowledged.
    const int on = 1;
    for (const int end : {client, target})
      setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  Pair(const Pair&) = delete;
  Pair& operator=(const Pair&) = delete;
  ~Pair() {
    close(client);
    close(target);
  }

  int client;
  int target = NewSocket();
  bool connected;
};

}  // namespace

Relay::Relay(const std::string& target) : target_port_(PortOf(target)), listener_(NewSocket()) {
  sockaddr_in own = Loopback(0);
  socklen_t size = sizeof own;
  auto* name = reinterpret_cast<sockaddr*>(&own);
  if (bind(listener_, name, size) != 0 || listen(listener_, 16) != 0 ||
      getsockname(listener_, name, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "the relay cannot listen");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
  thread_ = std::thread([this] { Run(); });
}

Relay::~Relay() {
  stopping_ = true;
  thread_.join();
  close(listener_);
}

void Relay::Set(Link link) {
  link_ = link;
  while (applied_ != link) std::this_thread::yield();
}

void Relay::Redirect(const std::string& target) { target_port_ = PortOf(target); }

void Relay::Run() {
  std::list<Pair> pairs;
  while (!stopping_) {
    std::vector<pollfd> sockets = {{listener_, POLLIN}};
    for (const Pair& pair : pairs) {
      sockets.insert(sockets.end(), {{pair.client, POLLIN}, {pair.target, POLLIN}});
    }
    poll(sockets.data(), sockets.size(), 5);
    if (sockets[0].revents != 0) pairs.emplace_back(listener_, target_port_);

    const Link link = link_;
    pairs.remove_if([link](const Pair& pair) {
      return link == Link::kCut || !pair.connected || !Pass(pair.client, pair.target, false) ||
             !Pass(pair.target, pair.client, link == Link::kOneWay);
    });
    applied_ = link;
  }
}

}  // namespace belfry::test
