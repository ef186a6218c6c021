#include <absl/strings/strip.h>

#include <set>

#include "unit/shard/support/fair.h"
#include "unit/shard/support/rig.h"

namespace belfry::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

using Answer = absl::StatusOr<v1::ForecastResponse>;

bool Never() { return false; }

// `answer` is set once the rig has settled.
void Begin(Rig& rig, const std::string& request, Answer& answer,
           const std::function<bool()>& abandoned = Never) {
  rig.shard().forecasts().Forecast(Text{request}, abandoned,
                                   [&answer](auto result) { answer = std::move(result); });
}

Answer Ask(Rig& rig, const std::string& request) {
  Answer answer;
  Begin(rig, request, answer);
  rig.Settle();
  return answer;
}

absl::StatusOr<v1::PreviewResponse> Preview(Rig& rig, const std::string& request) {
  absl::StatusOr<v1::PreviewResponse> answer;
  rig.shard().forecasts().Preview(Text{request}, Never,
                                  [&](auto result) { answer = std::move(result); });
  rig.Settle();
  return answer;
}

// "h:ann d1 11:35 to d1 12:00 walking to square", and any doubt.
Lines ItineraryLines(const v1::ForecastResponse& forecast) {
  const auto time = [](int64_t ms) { return base::FormatTime(base::FromMillis(ms)); };
  Lines lines;
  for (const v1::Itinerary& itinerary : forecast.itineraries()) {
    for (const v1::Stretch& stretch : itinerary.stretches()) {
      lines.push_back(absl::StrCat(itinerary.npc_id(), " ", time(stretch.start_ms()), " to ",
                                   time(stretch.end_ms()), " ", Doing(stretch.activity())));
      if (stretch.certainty() == v1::CERTAINTY_SURE) continue;
      absl::StrAppend(&lines.back(), ", ",
                      absl::StripPrefix(v1::Certainty_Name(stretch.certainty()), "CERTAINTY_SEAT_"),
                      " ", stretch.seat_marker());
    }
  }
  return lines;
}

std::string Span(const std::string& from, const std::string& until) {
  return absl::StrCat(" from_ms: ", Ms(from), " until_ms: ", Ms(until), " ");
}

std::string Moment(const std::string& time) { return Span(time, time); }

TEST(Forecast, GivesADayWithNoGapAndChangesNothing) {
  Rig rig(Hamlet());
  const std::string before = rig.Npc("h:bo").DebugString();
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:bo'")),
              ElementsAre("h:bo d1 11:00 to d1 12:39:40 at home",
                          "h:bo d1 12:39:40 to d1 13:00 walking to square",
                          "h:bo d1 13:00 to d1 14:39:40 at square",
                          "h:bo d1 14:39:40 to d1 15:00 walking to home",
                          "h:bo d1 15:00 to d2 11:00 at home"));
  EXPECT_EQ(rig.Npc("h:bo").DebugString(), before);
}

TEST(Forecast, ReachesAnyTimeByRunningOrByAJump) {
  Rig rig(Hamlet());
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann'" + Moment("d900 11:50"))),
              ElementsAre("h:ann d900 11:50 to d900 11:50 walking to square"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann' jump: true" + Moment("d90000 11:50"))),
              ElementsAre(HasSubstr("at pen")));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann'" + Moment("03:00"))),
              ElementsAre(HasSubstr("at home")));
}

TEST(Forecast, CountsAnOrderThatIsStillToStartAndTakesATalkAsEnded) {
  Rig rig(Hamlet());
  rig.RunTo("11:40");
  ASSERT_OK(rig.Talk("h:ann"));
  ASSERT_OK(rig.Order(absl::StrCat(
      "id: 'o' npc_ids: 'h:ann' plans { mode: MODE_VISIT places { marker: 'gate' } } start_ms: ",
      Ms("14:00"))));
  const v1::ForecastResponse forecast = *Ask(rig, "npc_ids: 'h:ann'");
  EXPECT_TRUE(forecast.itineraries(0).held());
  EXPECT_THAT(
      ItineraryLines(forecast),
      ElementsAre(HasSubstr("to d1 12:00 walking to square"), HasSubstr("to d1 13:55 at square"),
                  HasSubstr("walking to gate"), HasSubstr("to d2 11:40 at gate")));
  EXPECT_EQ(Doing(rig.Npc("h:ann")), "talking");
}

TEST(Forecast, SaysWhoWillBeAtAMarker) {
  Rig rig(Hamlet());
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'square'" + Span("12:30", "16:00"))),
              ElementsAre("h:ann d1 12:30 to d1 16:00 at square",
                          "h:bo d1 13:00 to d1 14:39:40 at square"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'corner'")), IsEmpty());
}

TEST(Forecast, FindsTheNextMeetingInWhichTheNpcIsAwakeHoweverFarOff) {
  Rig rig(Edited(Hamlet(), R"({"at": "23:00", "plans": [{"mode": "sleep"}]})",
                 R"({"at": "23:00", "plans": [{"mode": "sleep"}]},
      {"at": "05:00", "when": {"seasons": ["core:winter"]}, "plans": [{"mode": "home"}]},
      {"at": "06:00", "when": {"seasons": ["core:winter"]}, "plans": [{"mode": "work", "place": "home"}]})"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann' marker: 'home' next_meeting: true")),
              ElementsAre("h:ann d85 05:00 to d85 07:55 at home"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann' marker: 'gate' next_meeting: true")),
              IsEmpty());
}

TEST(Forecast, PlaysOutWhoGetsASeatAndSaysThatItRestsOnOthers) {
  Rig rig(Hamlet(Drinkers(1)));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:ann'" + Moment("20:00"))),
              ElementsAre("h:ann d1 20:00 to d1 20:00 at inn"));
  ASSERT_OK(rig.Spawn("id: 'h:d2' routine: 'h:drinking'"));
  EXPECT_THAT(
      ItineraryLines(*Ask(rig, "npc_ids: ['h:ann', 'h:d2']" + Moment("20:00"))),
      ElementsAre(HasSubstr("at porch, CONTESTED inn"), HasSubstr("at inn, CONTESTED inn")));

  rig.RunTo("19:30");
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:d2'" + Moment("20:00"))),
              ElementsAre("h:d2 d1 20:00 to d1 20:00 at inn"));
}

TEST(Forecast, TakesASeatAsFreeAmongTooManyRivalsAndSaysSoEvenIfNobodyIsFound) {
  Rig rig(Hamlet(Drinkers(70)));
  EXPECT_THAT(
      ItineraryLines(*Ask(rig, "npc_ids: 'h:ann'" + Span("18:00", "d2 07:00"))),
      ElementsAre(testing::EndsWith("at square"), HasSubstr("walking to inn, ASSUMED inn"),
                  HasSubstr("at inn, ASSUMED inn"), HasSubstr("walking to home, ASSUMED inn"),
                  "h:ann d1 23:00 to d1 23:05 at home, ASSUMED inn",
                  "h:ann d1 23:05 to d2 07:00 at home"));
  EXPECT_EQ(Ask(rig, "marker: 'inn'" + Moment("20:00"))->itineraries_size(), 71);
  const v1::ForecastResponse porch = *Ask(rig, "marker: 'porch'" + Moment("20:00"));
  EXPECT_THAT(ItineraryLines(porch), IsEmpty());
  EXPECT_THAT(porch.assumed_seats(), ElementsAre("inn"));
}

TEST(Forecast, StaysUnsureForAsLongAsAFarFallbackCouldKeepTheNpc) {
  // The pen is 35 minutes and 30 seconds from a seat.
  Rig rig(Edited(Hamlet(Drinkers(2)), R"("place": "porch")", R"("place": "pen")"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'h:d1'" + Span("22:00", "d2 06:00"))),
              ElementsAre("h:d1 d1 22:00 to d1 23:15 at home, CONTESTED inn",
                          "h:d1 d1 23:15 to d2 06:00 at home"));
}

void RemoveUntil(Rig& rig, const std::string& id, const std::string& time) {
  const v1::RemoveNpcsRequest request =
      Text{absl::StrCat("npc_ids: '", id, "' until_ms: ", Ms(time))};
  ASSERT_OK(rig.Direct<v1::RemoveNpcsResponse>(request));
}

std::string SitterAtTheCrown(const std::string& id) {
  return Fairgoer(
      id, EntryAt("09:00",
                  R"({"mode": "sit", "place": "crown"}, {"mode": "visit", "place": "green"})"));
}

TEST(Forecast, OfAFollowerHasItsLeadersAtAnyDepthAndIsNoSurerThanTheirs) {
  Rig rig(Fair(SitterAtTheCrown("al") + SitterAtTheCrown("bo") + Follower("cy", "bo") +
               Follower("di", "cy")));
  const v1::ForecastResponse forecast = *Ask(rig, "npc_ids: 'f:di'" + Moment("10:00"));
  ASSERT_THAT(ItineraryLines(forecast), ElementsAre(HasSubstr("at green, CONTESTED crown")));
  EXPECT_EQ(forecast.itineraries(0).stretches(0).activity().leader_id(), "f:cy");
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'f:di'" + Moment("d2 05:00"))),
              ElementsAre(testing::EndsWith("at home")));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'green'" + Moment("10:00"))),
              ElementsAre(HasSubstr("f:bo"), HasSubstr("f:cy"), HasSubstr("f:di")));
}

TEST(Forecast, PlaysOutBedsAtHomeAndCountsOnlyTheRivalsForThatKindOfSeat) {
  const std::string sits = EntryAt("09:00", R"({"mode": "sit", "place": "hut"})");
  const std::string works = EntryAt("09:00", R"({"mode": "work", "place": "green"})");
  Rig roomy(Fair(Fairgoer("al", works, "hut") + Fairgoer("bo", sits)));
  EXPECT_THAT(ItineraryLines(*Ask(roomy, "npc_ids: 'f:al'" + Moment("23:30"))),
              ElementsAre(testing::EndsWith("at hut")));

  Rig crowded(Fair(Fairgoer("al", works, "hut") + Fairgoer("bo", works, "hut")));
  const v1::ForecastResponse forecast = *Ask(crowded, "npc_ids: 'f:bo'" + Moment("23:30"));
  ASSERT_THAT(ItineraryLines(forecast), ElementsAre(HasSubstr("CONTESTED hut")));
  EXPECT_EQ(forecast.itineraries(0).stretches(0).activity().mode(), v1::MODE_HOME);
}

TEST(Forecast, HasAnNpcMoveUpAQueueWithinOneMeeting) {
  const std::string queues = R"({"mode": "visit", "place": "counter"})";
  Rig rig(Fair(Fairgoer("al", EntryAt("09:00", queues, R"(, "until": "09:30")")) +
               Fairgoer("bo", EntryAt("09:10", queues, R"(, "until": "11:00")"))));
  const v1::Itinerary bo = Ask(rig, "npc_ids: 'f:bo'" + Span("09:20", "10:00"))->itineraries(0);
  ASSERT_EQ(bo.stretches_size(), 3);
  EXPECT_EQ(bo.stretches(0).activity().seat(), 1);
  EXPECT_EQ(bo.stretches(2).activity().seat(), 0);
  EXPECT_EQ(bo.stretches(2).activity().until_ms(), Ms("11:00"));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'f:bo' marker: 'counter' next_meeting: true")),
              ElementsAre(HasSubstr("to d1 11:00 at counter")));
}

TEST(Forecast, GivesEveryHopOfAWandererButOneStayAtItsMarker) {
  Rig rig(Fair(
      Fairgoer(
          "dog",
          EntryAt("09:00", R"({"mode": "wander", "place": {"marker": "green", "radius_mm": 5000}})",
                  R"(, "until": "12:00")")) +
      Follower("pup", "dog")));
  const std::string morning = Span("09:30", "11:30");
  EXPECT_GT(Ask(rig, "npc_ids: 'f:dog'" + morning)->itineraries(0).stretches_size(), 40);
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'green'" + morning)),
              ElementsAre(HasSubstr("f:dog d1 09:30 to d1 11:30"),
                          HasSubstr("f:pup d1 09:30 to d1 11:30")));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'f:dog' marker: 'green' next_meeting: true")),
              ElementsAre("f:dog d1 09:00 to d1 12:00 at green"));
}

TEST(Forecast, HasNobodyAtAMarkerWhoIsAwayThereAndNoMeetingWithOneWhoNeverTalks) {
  Rig rig(
      Fair(Pedlar() +
           Fairgoer("ferry",
                    EntryAt("09:00", R"({"mode": "work", "place": "gate", "talk": "never"})"))));
  EXPECT_TRUE(Ask(rig, "npc_ids: 'f:pedlar'" + Moment("18:00"))
                  ->itineraries(0)
                  .stretches(0)
                  .activity()
                  .away());
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'gate'" + Moment("18:00"))),
              ElementsAre(HasSubstr("f:ferry")));
  EXPECT_THAT(
      ItineraryLines(*Ask(rig, "marker: 'gate' next_meeting: true" + Span("06:00", "d3 00:00"))),
      IsEmpty());
}

TEST(Forecast, OfARemovedNpcBeginsOnItsReturnWithItsOrders) {
  Rig rig(Fair(SitterAtTheCrown("al") + Pedlar()));
  ASSERT_OK(
      rig.Order("id: 'o' npc_ids: 'f:al' plans { mode: MODE_WORK places { marker: 'gate' } }"));
  RemoveUntil(rig, "f:al", "10:00");
  const std::string line = "f:al d1 10:00 to d1 11:00 at gate";
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'f:al'" + Span("07:00", "11:00"))),
              ElementsAre(line));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "marker: 'gate'" + Span("07:00", "11:00"))),
              ElementsAre(line));
  EXPECT_THAT(ItineraryLines(*Ask(rig, "npc_ids: 'f:al'" + Moment("09:00"))), IsEmpty());

  const std::string first = "forecast { page_size: 1 " + Moment("11:00");
  const v1::ForecastResponse page = Preview(rig, first + "}")->forecast();
  EXPECT_THAT(ItineraryLines(page), ElementsAre(HasSubstr("f:al")));
  EXPECT_THAT(
      ItineraryLines(
          Preview(rig, first + "page_token: '" + page.next_page_token() + "' }")->forecast()),
      ElementsAre(HasSubstr("f:pedlar")));
}

TEST(Forecast, CountsALeaderAndARivalWhoComeBackUnlessThatIsCalledOff) {
  Rig rig(Fair(SitterAtTheCrown("al") + SitterAtTheCrown("bo") + Follower("cy", "al")));
  RemoveUntil(rig, "f:al", "07:00");
  const auto at_ten = [&](const std::string& id) {
    return ItineraryLines(*Ask(rig, "npc_ids: '" + id + "'" + Moment("10:00")));
  };
  EXPECT_THAT(at_ten("f:bo"), ElementsAre(HasSubstr("at green, CONTESTED")));
  EXPECT_THAT(at_ten("f:cy"), ElementsAre(HasSubstr("at crown, CONTESTED")));
  ASSERT_OK(rig.Remove("f:al"));
  EXPECT_THAT(at_ten("f:bo"), ElementsAre(testing::EndsWith("at crown")));
  EXPECT_THAT(at_ten("f:cy"), ElementsAre(testing::EndsWith("at home")));
}

TEST(Forecast, ForeseesAFlagThatTheClockSetsWithoutNamingItAndAPreviewCanOverrideIt) {
  Rig rig(Fair(Fairgoer(
      "al",
      EntryAt(
          "09:00",
          R"({"mode": "visit", "place": "gate", "when": {"flags": ["noon"]}}, {"mode": "work", "place": "green"})"))));
  const std::string request = "npc_ids: 'f:al'" + Moment("12:45");
  EXPECT_THAT(ItineraryLines(*Ask(rig, request)), ElementsAre(HasSubstr("at gate")));
  EXPECT_THAT(Ask(rig, "npc_ids: 'f:al'")->DebugString(), testing::Not(HasSubstr("noon")));
  EXPECT_THAT(
      ItineraryLines(Preview(rig, "flags { name: 'noon' } forecast {" + request + "}")->forecast()),
      ElementsAre(HasSubstr("at green")));
}

TEST(Forecast, IsDroppedOnceItsCallerHasGoneAndLongOnesNeverKeepOutAShortOne) {
  Rig rig(Hamlet());
  std::vector<Answer> long_ones(256);
  Answer short_one;
  for (Answer& answer : long_ones)
    Begin(rig, "npc_ids: 'h:ann'" + Moment("d999 12:00"), answer, [&] { return short_one.ok(); });
  Begin(rig, "npc_ids: 'h:ann'", short_one);
  rig.Settle();
  ASSERT_OK(short_one);
  EXPECT_EQ(ReasonOf(long_ones.back().status()), "FORECAST_TOO_COSTLY");
  EXPECT_EQ(std::ranges::count_if(
                long_ones, [](const Answer& each) { return absl::IsCancelled(each.status()); }),
            255);
}

TEST(Forecast, IsOfEveryoneAndUnderOtherFlagsOnlyAsAPreview) {
  Rig rig(Hamlet());
  EXPECT_THAT(ItineraryLines(
                  Preview(rig, "flags { name: 'rain' on: true } forecast {" + Moment("12:30") + "}")
                      ->forecast()),
              ElementsAre(HasSubstr("h:ann d1 12:30 to d1 12:30 at inn"), HasSubstr("at home"),
                          HasSubstr("at gate")));
  EXPECT_THAT(ItineraryLines(Preview(rig, "forecast {" + Moment("12:30") + "}")->forecast()),
              Contains(HasSubstr("at square")));
  EXPECT_THAT(std::string(Ask(rig, "").status().message()), HasSubstr("npc_ids is required"));
}

TEST(Forecast, AsAPreviewCanLeaveOutOrdersAndRaids) {
  Rig rig(Hamlet());
  ASSERT_OK(
      rig.Order("id: 'o' npc_ids: 'h:ann' plans { mode: MODE_VISIT places { marker: 'gate' } }"));
  ASSERT_OK(rig.Raid("id: 'r' duration_ms: 3600000 area { everything {} }"));
  const std::string morning = "forecast { npc_ids: 'h:ann'" + Moment("09:00") + "}";
  EXPECT_THAT(ItineraryLines(Preview(rig, morning)->forecast()), ElementsAre(HasSubstr("at home")));
  EXPECT_THAT(ItineraryLines(Preview(rig, "timetable_only: true " + morning)->forecast()),
              ElementsAre(HasSubstr("at pen")));
  EXPECT_EQ(rig.Npc("h:ann").driver(), v1::DRIVER_RAID);
}

TEST(Forecast, ComesInPagesThatAClientCanTakeAndThatLeaveNobodyOut) {
  Rig rig(Edited(Village("", Millers(1200)), R"("place": "mill")",
                 R"("place": "mill", "data": ")" + std::string(9000, 'x') + R"(")"));
  std::set<std::string> ids;
  std::string token;
  do {
    const v1::ForecastResponse page =
        Preview(rig, "forecast { page_token: '" + token + "' }")->forecast();
    EXPECT_LT(page.ByteSizeLong(), 4 << 20);
    EXPECT_EQ(page.until_ms(), Ms("d2 11:00"));
    for (const v1::Itinerary& each : page.itineraries())
      EXPECT_TRUE(ids.insert(each.npc_id()).second);
    token = page.next_page_token();
  } while (!token.empty());
  EXPECT_EQ(ids.size(), 1203);

  const v1::ForecastResponse year =
      *Ask(rig, "npc_ids: 'v:miller'" + Span("d2 00:00", "d360 00:00"));
  EXPECT_LT(year.ByteSizeLong(), 4 << 20);
  EXPECT_LT(year.until_ms(), Ms("d360 00:00"));
  EXPECT_EQ(year.itineraries(0).stretches().rbegin()->end_ms(), year.until_ms());
}

TEST(Forecast, UnderWayKeepsToTheWorldThatItBeganInAndIsRefusedByAStop) {
  Rig rig(Hamlet());
  Answer answer;
  const auto begin = [&] { Begin(rig, "npc_ids: 'h:ann'" + Moment("d900 13:00"), answer); };
  begin();
  ASSERT_OK(rig.Reload(Edited(Hamlet(), "square", "green")));
  EXPECT_THAT(ItineraryLines(*answer), ElementsAre(HasSubstr("at square")));
  begin();
  rig.Stop();
  EXPECT_EQ(ReasonOf(answer.status()), "NOT_SERVING");
}

TEST(Forecast, IsRefusedWithTheCause) {
  Rig rig(Hamlet());
  for (const auto& [request, message] : std::vector<std::pair<std::string, std::string>>{
           {"npc_ids: 'h:anne'", "h:ann"},
           {"marker: 'sqare'", "square"},
           {"npc_ids: 'h:ann' next_meeting: true", "marker is required"},
           {"npc_ids: 'h:ann'" + Moment("d1002 00:00"), "at most 1,000 days"},
           {"npc_ids: 'h:ann'" + Span("13:00", "12:00"), "until_ms must be"},
           {"npc_ids: 'h:ann'" + Span("13:00", "d400 12:00"), "until_ms must be"},
           {"npc_ids: 'h:ann' until_ms: 9223372036854775807", "until_ms"},
           {"npc_ids: 'h:ann' jump: true from_ms: -9223372036854775808", "from_ms"},
           {"npc_ids: 'h:ann' page_token: 'x'", "page_token"}}) {
    EXPECT_THAT(std::string(Ask(rig, request).status().message()), HasSubstr(message)) << request;
  }
  EXPECT_THAT(std::string(Preview(rig, "flags { name: 'rian' }").status().message()),
              HasSubstr("rain"));
}

TEST(Forecast, ThatWouldTakeTooMuchWorkIsRefused) {
  Rig rig(Village(R"(, "travel_hours": 0.001)",
                  R"(, {"kind": "npc", "id": "v:bee", "routine": "v:buzzing"},
      {"kind": "routine", "id": "v:buzzing", "home": "cottage", "entries": [
        {"at": "00:00", "plans": [{"mode": "patrol", "places": ["mill", "well"]}]}]})"));
  EXPECT_EQ(ReasonOf(Ask(rig, "npc_ids: 'v:bee'" + Moment("d900 00:00")).status()),
            "FORECAST_TOO_COSTLY");
}

}  // namespace
}  // namespace belfry::test
