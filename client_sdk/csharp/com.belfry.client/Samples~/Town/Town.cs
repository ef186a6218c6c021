#nullable enable

using System.Collections.Generic;
using Belfry;
using UnityEngine;

/// <summary>Put this on the player. It draws a capsule for each NPC within 80 m.</summary>
public sealed class Town : MonoBehaviour
{
    public string url = "http://localhost:7421";

    readonly Dictionary<string, GameObject> bodies = new Dictionary<string, GameObject>();
    Client? client;
    View? view;
    string? lastError;

    // Belfry's z is up, and Unity's y.
    Area Around => Area.Circle(
        Point.FromMetres(transform.position.x, transform.position.z, transform.position.y), 80_000);

    void OnEnable()
    {
        client = new Client(url);
        view = client.Watch(Around);
    }

    void Update()
    {
        if (view == null) return;
        view.Move(Around);
        Changes changes = view.Poll();
        if (view.Error != null && view.Error.Message != lastError) Debug.Log(view.Error.Message);
        lastError = view.Error?.Message;

        foreach (Npc npc in changes.Entered)
        {
            bodies[npc.Id] = GameObject.CreatePrimitive(PrimitiveType.Capsule);
            bodies[npc.Id].name = npc.Name;
        }
        foreach (Npc npc in changes.Left)
        {
            if (bodies.Remove(npc.Id, out GameObject? body)) Destroy(body);
        }
        foreach (Npc npc in view.Npcs)
        {
            Point at = npc.PositionAt(view.NowMs);
            bodies[npc.Id].transform.SetPositionAndRotation(
                new Vector3(at.X / 1000f, at.Z / 1000f + 1, at.Y / 1000f),
                Quaternion.Euler(0, 90 - npc.FacingAt(view.NowMs), 0));
        }
    }

    void OnDisable()
    {
        client?.Dispose();
        foreach (GameObject body in bodies.Values) Destroy(body);
        bodies.Clear();
    }
}
