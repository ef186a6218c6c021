#include <google/protobuf/descriptor.h>
#include <google/protobuf/text_format.h>

#include <future>

#include "access/token.h"
#include "api/dispatch/player_rules.h"
#include "api/method_table.h"
#include "api/shard_runner.h"
#include "belfry/v1/player_access.pb.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

const api::Method& MethodNamed(const std::string& name) {
  return *std::ranges::find(api::MethodTable(), name, &api::Method::name);
}

// The whole of a transport's side of a call. `Base` is api::Call or api::Stream.
template <typename Base>
class InProcess : public Base {
 public:
  using Base::Base;

  std::string Authorization() const override { return "Bearer " + token_; }
  std::string Peer() const override { return "in process"; }

  absl::Status Receive(api::Dispatcher& dispatcher, const std::string& token,
                       const std::string& text) {
    token_ = token;
    return dispatcher.Receive(*this, text.size(), [&](google::protobuf::Message& parsed) {
      return google::protobuf::TextFormat::ParseFromString(text, &parsed);
    });
  }

 private:
  std::string token_;
};

// It keeps the first message, and never says that it has been written.
class StalledStream : public InProcess<api::Stream> {
 public:
  using InProcess::InProcess;

  void Cancel() override {}

  std::promise<std::string> first_message;
  std::promise<absl::Status> end;

 private:
  void Transmit(const google::protobuf::Message& message, bool /*has_more*/) override {
    first_message.set_value(message.ShortDebugString());
  }
  void Terminate(const absl::Status& status) override { end.set_value(status); }
};

// A shard on its own threads, with keys and with no port.
class WithoutGrpc : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path keys = folder_.path() / "keys";
    ASSERT_OK(access::AddKey(keys));
    key_ = access::ReadSigningKey(keys, "").value();
    runner_ = std::make_unique<api::ShardRunner>(
        api::Policy{access::Secrets::Load({.keys = keys}).value()});
    ASSERT_OK(runner_->Start(content::ParseWorld({{"world.json", Village()}}).world,
                             {.database = folder_.path() / "shard.db", .start_paused = true}, {}));
  }

  api::Dispatcher& dispatcher() { return runner_->dispatcher(); }

  std::string Token(access::Role role) {
    const access::WallTime now = access::WallNow();
    return access::Mint({role, "ann", now + 1h}, "belfry", key_, now).value();
  }

  // The response in text format, or the reason for the refusal.
  std::string Ask(access::Role role, const std::string& method, const std::string& request) {
    InProcess<api::Call> call(MethodNamed(method));
    const absl::Status received = call.Receive(dispatcher(), Token(role), request);
    if (!received.ok()) return ReasonOf(received);
    const auto answer = std::make_shared<std::promise<std::string>>();
    dispatcher().Dispatch(call, [answer](const absl::Status& status, const auto* response) {
      answer->set_value(status.ok() ? response->ShortDebugString() : ReasonOf(status));
    });
    return answer->get_future().get();
  }

 private:
  ScratchFolder folder_;
  access::Key key_;
  std::unique_ptr<api::ShardRunner> runner_;
};

TEST_F(WithoutGrpc, AShardTakesCommandsAndAnswersQueries) {
  EXPECT_THAT(Ask(access::Role::kDirector, "SetClock", "time_ms: 1234"),
              testing::HasSubstr("jumped: true"));
  EXPECT_THAT(Ask(access::Role::kPlayer, "GetClock", ""), testing::HasSubstr("time_ms: 1234"));
  EXPECT_THAT(Ask(access::Role::kAdmin, "GetMetrics", ""), testing::HasSubstr("SetClock"));
}

TEST_F(WithoutGrpc, RolesAndTheRulesForPlayersHold) {
  EXPECT_EQ(Ask(access::Role::kPlayer, "SetClock", "time_ms: 1234"), "ROLE_TOO_LOW");
  EXPECT_EQ(Ask(access::Role::kPlayer, "ListRelationships", "player_id: 'bo'"), "WRONG_PLAYER");
  EXPECT_EQ(Ask(access::Role::kPlayer, "GetNpc", "no such field"), "INVALID_FIELD");
}

TEST_F(WithoutGrpc, AStreamIsEndedOnlyOnceItsWriteIsOver) {
  StalledStream stream(dispatcher(), MethodNamed("Watch"));
  const absl::Status received = stream.Receive(dispatcher(), Token(access::Role::kPlayer),
                                               "area { npcs { ids: 'v:miller' } }");
  dispatcher().loop().Post([&] { stream.Open(received); });
  EXPECT_THAT(stream.first_message.get_future().get(), testing::HasSubstr("v:miller"));

  std::future<absl::Status> end = stream.end.get_future();
  EXPECT_EQ(Ask(access::Role::kAdmin, "DropWatchers", "subject: 'ann'"), "dropped_count: 1");
  EXPECT_EQ(end.wait_for(0s), std::future_status::timeout);
  dispatcher().loop().Post([&] {
    stream.OnWritten(true);
    stream.Unregister();
  });
  EXPECT_EQ(ReasonOf(end.get()), "WATCH_DROPPED");
  EXPECT_EQ(Ask(access::Role::kAdmin, "ListWatchers", ""), "");
}

TEST(MethodTable, HasEachMethodOfEachServiceOnce) {
  std::vector<std::string> declared;
  for (const std::string name : {"WorldService", "DirectorService", "AdminService"}) {
    const auto* service =
        google::protobuf::DescriptorPool::generated_pool()->FindServiceByName("belfry.v1." + name);
    for (int i = 0; i < service->method_count(); ++i)
      declared.push_back(service->method(i)->full_name());
  }
  std::vector<std::string> served;
  for (const api::Method& method : api::MethodTable()) {
    served.push_back(method.descriptor->full_name());
    EXPECT_EQ(method.request_type->GetDescriptor(), method.descriptor->input_type());
    EXPECT_EQ(method.subscribe != nullptr, method.descriptor->server_streaming()) << method.name();
  }
  EXPECT_THAT(served, testing::UnorderedElementsAreArray(declared));
}

// An Area has rules of its own.
void AddTextFields(const Descriptor& message, std::vector<const FieldDescriptor*>& fields) {
  for (int i = 0; &message != v1::Area::descriptor() && i < message.field_count(); ++i) {
    const FieldDescriptor* field = message.field(i);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) fields.push_back(field);
    if (field->message_type() != nullptr) AddTextFields(*field->message_type(), fields);
  }
}

TEST(PlayerAccess, IsMarkedOnEveryTextFieldThatAPlayerCanSend) {
  std::vector<const FieldDescriptor*> fields;
  for (const api::Method& method : api::MethodTable()) {
    if (method.least_role == access::Role::kPlayer)
      AddTextFields(*method.descriptor->input_type(), fields);
  }
  ASSERT_GT(fields.size(), 20);
  for (const FieldDescriptor* field : fields) {
    const v1::PlayerAccess rule = field->options().GetExtension(v1::player_access);
    EXPECT_NE(rule, v1::PLAYER_ACCESS_UNSPECIFIED) << field->full_name();
    EXPECT_TRUE(rule != v1::PLAYER_ACCESS_FEW_NPCS || field->is_repeated()) << field->full_name();
  }
}

TEST(PlayerAccess, RefusesATextFieldThatIsNotMarked) {
  Rig rig;
  const std::string player = "ann";
  const api::PlayerLimits limits;
  const api::StreamRegistry streams;
  const api::PlayerRules rules(player, limits, streams, rig.shard().talks());
  EXPECT_EQ(
      rules.Check(v1::ErasePlayerRequest()),
      absl::InternalError("belfry.v1.ErasePlayerRequest.player_id has no player_access option"));
}

}  // namespace
}  // namespace belfry::test
