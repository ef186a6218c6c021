#nullable enable

using System;
using System.Linq;

namespace Belfry
{
    public enum ErrorCode
    {
        Other,

        /// <summary>The request is wrong, and would be wrong again.</summary>
        Invalid,

        /// <summary>It names something that the shard does not have.</summary>
        NotFound,

        /// <summary>Not now: the NPC is absent, busy, asleep, late, in a raid or taken.</summary>
        Refused,

        /// <summary>It would add what the shard already has.</summary>
        Exists,

        /// <summary>No answer, or the shard cannot serve. A change may have been made.</summary>
        Unavailable,

        /// <summary>The access token is missing, wrong or has expired.</summary>
        Unauthenticated,

        /// <summary>The token's bearer may not do this.</summary>
        Denied,

        /// <summary>Too many calls, watches or talks, or too large a request.</summary>
        OverLimit,
    }

    /// <summary>A refusal, or a failure to reach the shard.</summary>
    public sealed class ShardException : Exception
    {
        internal ShardException(ErrorCode code, string message, Exception? cause = null)
            : base(message, cause) => Code = code;

        // From an error as the Connect protocol writes it.
        internal ShardException(JsonValue error) : this(CodeOf(error), error["message"].Text)
        {
            JsonValue Detail(string type) =>
                error["details"].Items.FirstOrDefault(each => each["type"].Text == type)?["debug"]
                ?? JsonValue.Null;

            JsonValue info = Detail("google.rpc.ErrorInfo");
            Reason = info["reason"].Text;
            RetryAtMs = info["metadata"]["retry_at_ms"].WholeOrNull();
            JsonValue seconds = Detail("google.rpc.RetryInfo")["retryDelay"].Text.TrimEnd('s');
            if (seconds.Text != "") RetryAfter = TimeSpan.FromSeconds(seconds.Number);
        }

        public ErrorCode Code { get; }

        /// <summary>For programs, such as "NPC_BUSY". Empty if the shard gave no answer.</summary>
        public string Reason { get; } = "";

        /// <summary>After how much real time a refused call is worth trying again.</summary>
        public TimeSpan? RetryAfter { get; }

        /// <summary>Or at which game time.</summary>
        public long? RetryAtMs { get; }

        static ErrorCode CodeOf(JsonValue error) => error["code"].Text switch
        {
            "invalid_argument" or "out_of_range" => ErrorCode.Invalid,
            "not_found" => ErrorCode.NotFound,
            "failed_precondition" => ErrorCode.Refused,
            "already_exists" => ErrorCode.Exists,
            "unavailable" or "deadline_exceeded" or "canceled" => ErrorCode.Unavailable,
            "unauthenticated" => ErrorCode.Unauthenticated,
            "permission_denied" => ErrorCode.Denied,
            "resource_exhausted" => ErrorCode.OverLimit,
            _ => ErrorCode.Other,
        };
    }
}
