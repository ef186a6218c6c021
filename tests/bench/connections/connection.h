#pragma once

#include <google/protobuf/message.h>

#include <boost/endian/conversion.hpp>
#include <functional>
#include <string>
#include <string_view>

namespace belfry::bench {

// One player's own connection to a server on this machine. If it fails, the io_context throws. The
// io_context must not be run once this is destroyed.
class Connection {
 public:
  struct Listener {
    std::function<void(std::string_view message)> on_message;
    std::function<void(int grpc_status)> on_end;
  };

  virtual ~Connection() = default;

  // `method` is a path, such as "/belfry.v1.WorldService/Watch". A listener must not call this.
  virtual void Call(const std::string& method, const google::protobuf::Message& request,
                    Listener listener) = 0;

  virtual bool Parse(std::string_view bytes, google::protobuf::Message& message) const {
    return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  }

 protected:
  // gRPC and Connect put the same before a message: a byte of flags, and its length.
  static constexpr size_t kPrefixBytes = 5;

  static std::string Enveloped(const std::string& message) {
    std::string prefix(kPrefixBytes, 0);
    boost::endian::store_big_u32(reinterpret_cast<uint8_t*>(&prefix[1]), message.size());
    return prefix + message;
  }

  // Hands on each whole message at the start of `received`, and removes it.
  static void TakeMessages(std::string& received, const Listener& listener) {
    while (received.size() >= kPrefixBytes) {
      const size_t length = boost::endian::load_big_u32(reinterpret_cast<uint8_t*>(&received[1]));
      if (received.size() < kPrefixBytes + length) break;
      listener.on_message(std::string_view(received).substr(kPrefixBytes, length));
      received.erase(0, kPrefixBytes + length);
    }
  }
};

}  // namespace belfry::bench
